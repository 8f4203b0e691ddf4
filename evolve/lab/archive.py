"""Past runs as the lab sees them: their champions and their pages in MLflow."""

import contextlib
import threading
from dataclasses import replace
from pathlib import PurePath
from typing import Literal
from urllib.parse import urlsplit

from engine.errors import UserError
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.exporting import Evolved, evolved
from evolve.files.write import file_name
from evolve.games.registry import plays_farkle
from evolve.lab.settings import Entry
from evolve.runs.browsing import runs_page
from evolve.runs.catalog import Catalog
from evolve.runs.places import with_store_of
from evolve.runs.record import Record, derived_id
from evolve.runs.server import UiServer
from evolve.runtime import store, uris
from evolve.runtime.ports import free_port, is_local
from evolve.settings.overrides import swept_slug
from evolve.settings.recorded import Store

# The folders are read each time. The store is slow, and is read once unless it is asked for afresh.
Source = Literal["folders", "store", "afresh"]
RELAY = "/mlflow-ui"


class Archive:
    """Finds past runs for all tabs. Its methods may take seconds, so pages call them in the background."""

    def __init__(self, settings: Store) -> None:
        self.settings = settings
        self._stored: tuple[list[Record], list[str]] | None = None  # the runs that only the store has, and problems
        self._champions: dict[tuple[object, ...], Entry] = {}
        self._reading = threading.Lock()

    def catalog(self, source: Source = "store") -> Catalog:
        catalog = Catalog(self.settings)
        if source != "folders":
            with self._reading:
                if source == "afresh" or self._stored is None:
                    whole = Catalog(self.settings).with_store()
                    fetched = list(filter(whole.is_fetched, whole.records))
                    self._stored = fetched, whole.problems[len(catalog.problems) :]
                catalog.records += self._stored[0]
                catalog.problems += self._stored[1]
        return catalog

    def finished(self, command: str, source: Source) -> tuple[Catalog, list[Record]]:
        catalog = self.catalog(source)
        return catalog, [each for each in catalog.records if each.command == command and each.result and not each.jobs]

    def champions(self, source: Source) -> tuple[list[Entry], list[str]]:
        """List the evolved personas, newest first, and what could not be read."""
        catalog, records = self.finished("evolve", source)
        entries = []
        for record in (each for each in records if plays_farkle(each.settings)):
            try:
                if (key := _version(catalog, record)) not in self._champions:
                    self._champions[key] = evolved_entry(evolved(catalog, record))
                entries.append(self._champions[key])
            except UserError as error:
                catalog.problems.append(str(error))
        return entries, catalog.problems


def _version(catalog: Catalog, record: Record) -> tuple[object, ...]:
    """What changes with a run's champion. A resumed run writes the new one some time before it ends."""
    with contextlib.suppress(OSError):
        if not catalog.is_fetched(record):
            return record.id, (record.folder / CHAMPION_FILE).stat().st_mtime_ns
    return record.id, record.ended


def evolved_entry(found: Evolved) -> Entry:
    """Its name says what sets it apart, with the start of its run's id last, where a narrow picker cuts it off."""
    (player, setup), record, is_champion = found.in_farkle(), found.record, found.file == CHAMPION_FILE
    swept = {key: value for key, value in record.swept.items() if key not in ("genome", "rules", "rules.target")}
    rules, generations = setup.rules, player.origin.get("generations")
    kind = player.origin.get("genome") if is_champion else PurePath(found.file).stem
    parts = [kind, rules.name != "default" and rules.name, rules.target]
    name = file_name("-".join(str(each) for each in (*parts, swept and swept_slug(swept)) if each), 50)
    source = "champion" if is_champion else "front"
    return Entry(
        replace(player, name=f"{name}-{record.id[:4]}"),
        source=f"{source} of generation {generations}" if generations else source,
        run_id=record.id if record.mlflow else None,
        champion_of=record.id if is_champion else None,
    )


class RunPages:
    """The MLflow UIs behind the lab's links. Each starts when it is first needed, and stops with the lab."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._servers: dict[str, UiServer] = {}
        self.relayed: dict[str, str] = {}  # their addresses, by their names below `RELAY`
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
        uri = with_store_of(record, self._archive.settings).store_uri()
        if uris.is_server(uri):
            address = uris.without_password(uri)
        elif (database := uris.database_file(uri)) and not database.exists():
            raise UserError(f"The MLflow store {database} is gone. `farkle log` logs a run's folder again.")
        else:
            (server := self._server(uri)).wait_until_ready()
            address = server.address
        if is_local(urlsplit(address).hostname):  # which a visitor's browser would take for its own machine
            self.relayed[name := derived_id(address)] = address.rstrip("/")
            address = f"{RELAY}/{name}"
        return runs_page(address, record.mlflow["experiment_id"], record.mlflow["run_id"])

    def close(self) -> None:
        with self._changing:
            while self._servers:
                self._servers.popitem()[1].stop()
