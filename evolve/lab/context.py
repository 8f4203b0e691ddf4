"""What all browser tabs share."""

from pathlib import Path
from typing import NamedTuple

from evolve.lab.archive import Archive, RunPages
from evolve.lab.settings import Lineup, Settings


class Lab(NamedTuple):
    settings: Settings
    lineup: Lineup
    archive: Archive
    run_pages: RunPages
    scratch: Path  # for large downloads; removed when the lab stops
