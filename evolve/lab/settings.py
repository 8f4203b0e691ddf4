"""What the lab is started with. The defaults and explanations are in `conf/lab.yaml`."""

from dataclasses import dataclass
from typing import Any

from evolve.runtime.ports import Port
from evolve.settings.common import Farkle, Games, Seeded, Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Seeded, Farkle):
    port: Port | None
    host: str
    p1: Any
    p2: Any
    games: Games
    duel: str
