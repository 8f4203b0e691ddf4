"""The players of a balance. Its space, its ideal and its history know each by a reference, which is text."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.text import exists, user_path
from evolve.files.user_code import names_code
from evolve.files.yaml_data import located
from evolve.games.game import Game


@dataclass
class Cast:
    game: Game
    players: dict[str, Player[Any]] = field(default_factory=dict)

    def add(self, written: Any, key: str, beside: Path | None = None) -> str:
        """Read a player, and return its reference. `beside` is the folder of the file that names it."""
        text = schema.read_value(str, written, key)
        if text.isdigit() and text not in self.game.named and not exists(user_path(text, beside)):
            raise UserError(
                f"{located(written)}{key}: this names the bots. For their number, use table_sizes=[{text}]."
            )
        player = self.game.player(written, key, beside)
        # A resumed run knows a file's or a class's player by its reference alone, so that gives the name.
        if Path(reference := self.game.reference(player)).is_absolute():
            name = reference.rpartition(":")[2] if names_code(reference) else schema.label(Path(reference).stem)
            player = replace(player, name=name)
        self.players[reference] = player
        return reference

    def label(self, value: Any) -> Any:
        """A player's reference, or a setting's value, as results show it."""
        return self.players[value].name if value in self.players else self.game.label(value)
