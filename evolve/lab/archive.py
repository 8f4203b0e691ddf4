"""Past runs as the lab sees them: their champions, and the MLflow UI that shows them."""

import threading
from dataclasses import replace
from pathlib import Path

from engine.errors import UserError
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.exporting import evolved
from evolve.files.write import short_path
from evolve.lab.entries import Entry
from evolve.ports import free_port
from evolve.runs import store
from evolve.runs.catalog import Catalog, with_store_of
from evolve.runs.record import Record
from evolve.runs.server import UiServer
from evolve.settings.common import Store


class Archive:
    """Shared by all tabs. Its methods may take seconds, so pages call them in the background."""

    def __init__(self, settings: Store) -> None:
        self._settings = settings
        self._only_stored: list[Record] | None = None
        self._champions: dict[tuple[str, str | None], Entry] = {}
        self._servers: dict[str, UiServer] = {}
        self._reading, self._starting = threading.Lock(), threading.Lock()

    def catalog(self, ask_store: bool = False) -> Catalog:
        """The folders are read each time. The store is slow, and is read once unless it is asked for."""
        with self._reading:
            catalog = Catalog(self._settings)
            if ask_store or self._only_stored is None:
                self._only_stored = list(filter(catalog.is_fetched, catalog.with_store().records))
            else:
                catalog.records += self._only_stored
            return catalog

    def finished(self, command: str, ask_store: bool = False) -> tuple[Catalog, list[Record]]:
        catalog = self.catalog(ask_store)
        return catalog, [each for each in catalog.records if each.command == command and each.result and not each.jobs]

    def champions(self, ask_store: bool = False) -> tuple[list[Entry], list[str]]:
        """Newest first, and what could not be read."""
        catalog, records = self.finished("evolve", ask_store)
        entries = []
        for record in records:
            try:
                if (key := (record.id, record.ended)) not in self._champions:
                    self._champions[key] = _champion(catalog, record)
                entries.append(self._champions[key])
            except UserError as error:
                catalog.problems.append(str(error))
        return entries, catalog.problems

    def run_page(self, run_id: str) -> str:
        """The address of a run in the MLflow UI, which is started when it is first needed."""
        record = next((each for each in self.catalog().records if each.id == run_id and each.mlflow), None)
        if record is None:
            raise UserError(f"No run with the id {run_id} was logged to MLflow. `farkle runs` lists what there is.")
        uri = store.store_uri(with_store_of(record, self._settings))
        if uri.startswith(("http://", "https://")):
            address = store.without_password(uri)
        elif (database := store.database_file(uri)) and not database.exists():
            raise UserError(f"The MLflow store {database} is gone. `farkle log` logs a run's folder again.")
        else:
            with self._starting:
                if uri not in self._servers:
                    self._servers[uri] = UiServer(uri, free_port(0, 0))
                address = self._servers[uri].address
        return store.runs_page(address, record.mlflow["experiment_id"], record.mlflow["run_id"])

    def close(self) -> None:
        with self._starting:
            while self._servers:
                self._servers.popitem()[1].stop()


def _champion(catalog: Catalog, record: Record) -> Entry:
    player, _, setup, _ = evolved(catalog, record)
    return Entry(
        replace(player, name=f"champion-{record.id[:8]}"),
        Path(short_path((record.folder / CHAMPION_FILE).absolute())).as_posix(),
        f"evolved, {setup.rules.name} to {setup.rules.target}",
        record.id if record.mlflow else None,
    )
