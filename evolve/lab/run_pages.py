"""The MLflow UIs behind the lab's links. Each starts when it is first needed, and stops with the lab."""

import threading

from engine.errors import UserError
from evolve.lab.archive import Archive
from evolve.runs.browsing import runs_page
from evolve.runs.places import with_store_of
from evolve.runs.server import UiServer
from evolve.runtime import store
from evolve.runtime.ports import free_port
from evolve.settings.common import Store


class RunPages:
    def __init__(self, settings: Store, archive: Archive) -> None:
        self._settings, self._archive = settings, archive
        self._servers: dict[str, UiServer] = {}
        self._changing = threading.Lock()

    def _server(self, uri: str) -> UiServer:
        with self._changing:
            if uri in self._servers and not self._servers[uri].is_alive:
                self._servers.pop(uri).stop()
            if uri not in self._servers:
                store.connect(readable := store.readable(uri))  # which mends a store that was moved
                self._servers[uri] = UiServer(readable, free_port(0, 0))
            return self._servers[uri]

    def address(self, run_id: str) -> str:
        record = next((each for each in self._archive.catalog().records if each.id == run_id and each.mlflow), None)
        if record is None:
            raise UserError(f"No run with the id {run_id} was logged to MLflow. `farkle runs` lists what there is.")
        uri = with_store_of(record, self._settings).store_uri()
        if uri.startswith(("http://", "https://")):
            address = store.without_password(uri)
        elif (database := store.database_file(uri)) and not database.exists():
            raise UserError(f"The MLflow store {database} is gone. `farkle log` logs a run's folder again.")
        else:
            (server := self._server(uri)).wait_until_ready()
            address = server.address
        return runs_page(address, record.mlflow["experiment_id"], record.mlflow["run_id"])

    def close(self) -> None:
        with self._changing:
            while self._servers:
                self._servers.popitem()[1].stop()
