"""Past runs as the lab sees them: their records and their champions."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Literal

from engine.errors import UserError
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.exporting import evolved
from evolve.files.write import short_path
from evolve.lab.entries import Entry
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.settings.common import Store

# The folders are read each time. The store is slow, and is read once unless it is asked for afresh.
Source = Literal["folders", "store", "afresh"]


class Archive:
    """Finds past runs for all tabs. Its methods may take seconds, so pages call them in the background."""

    def __init__(self, settings: Store) -> None:
        self._settings = settings
        self._stored: tuple[list[Record], list[str]] | None = None  # the runs that only the store has, and problems
        self._champions: dict[tuple[str, str | None], Entry] = {}
        self._reading = threading.Lock()

    def catalog(self, source: Source = "store") -> Catalog:
        catalog = Catalog(self._settings)
        if source != "folders":
            with self._reading:
                if source == "afresh" or self._stored is None:
                    whole = Catalog(self._settings).with_store()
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
        for record in records:
            try:
                if (key := (record.id, record.ended)) not in self._champions:
                    self._champions[key] = _champion(catalog, record)
                entries.append(self._champions[key])
            except UserError as error:
                catalog.problems.append(str(error))
        return entries, catalog.problems


def _champion(catalog: Catalog, record: Record) -> Entry:
    player, _, setup, *_ = evolved(catalog, record)
    return Entry(
        replace(player, name=f"champion-{record.id[:8]}"),
        Path(short_path((record.folder / CHAMPION_FILE).absolute())).as_posix(),
        f"{setup.rules.name} rules",
        record.id if record.mlflow else None,
        setup.rules.target,
    )
