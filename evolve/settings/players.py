"""From what the user typed for a player to the persona that plays."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import UserError
from engine.farkle.exact.limits import MATCH_STEPS, check_covered
from engine.farkle.exact.mean_turn import check_mean_turn
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solve import check_solvable
from engine.farkle.hands import check_shared_dice
from engine.farkle.personas.scripted import Bot, Scripted
from engine.farkle.personas.solved import MaxScore, Solved
from engine.farkle.rules import Rules, Setup
from evolve.files import schema
from evolve.files.dice_lists import SET_KEYS, Holder, dice_ids, read_set, set_data, set_from
from evolve.files.names import find, set_words, suggestion
from evolve.files.persona_file import Player, player_from, read_player
from evolve.files.text import exists, user_path
from evolve.files.user_code import UserCode, names_code, refuse_code
from evolve.files.wording import advised
from evolve.files.yaml_data import located, parse
from evolve.runtime.store import stored_text
from evolve.settings.common import Farkle
from evolve.settings.dice import holding
from evolve.settings.recorded import Store
from evolve.settings.rules import changes_since

if TYPE_CHECKING:
    from engine.farkle.simulate.compiled_classes import Compiled

# The settings that name whoever a command is about. Any other player is on the other side.
SUBJECTS = ("p1", "persona", "players", "start")


@dataclass(frozen=True)
class ClassPersona(Scripted):
    """A user's class with a method `choose(view)`, and perhaps `take_over(offer)`.

    The compiler is imported only once there is such a class.
    """

    kind = "python"
    code: UserCode
    state: str = ""  # of a new bot and its constants, so that what was compiled for others is not taken for it

    def bot(self) -> Bot:
        try:
            bot: Bot = self.code.load()()
        except (Exception, SystemExit) as error:
            raise UserError(f"{self.code.name}() cannot be created: {type(error).__name__}: {error}") from None
        if not callable(getattr(bot, "choose", None)):
            raise UserError(f"{self.code.name} has no method choose(self, view)")
        return bot

    def sources(self) -> tuple[Mapping[str, str | bytes], Path]:
        return self.code.texts, self.code.cache

    def compiled(self, rules: Rules) -> "Compiled | None":
        from engine.farkle.simulate.classes import compiled_form

        return compiled_form(self, rules)

    def note(self, rules: Rules) -> str:
        from engine.farkle.simulate.classes import plain_note

        return plain_note(self, rules)

    def seat(self, setup: Setup) -> Seat:
        from engine.farkle.simulate.class_turn import ClassSeat

        return ClassSeat(self, setup)

    def describe(self, rules: Rules) -> str:
        return inspect.getdoc(self.code.load()) or f"It is the Python class {self.code.name}."


def _class_player(reference: str, name: str | None = None, compile: bool = True) -> Player:
    from engine.farkle.simulate.compiled_classes import state_of

    persona = ClassPersona(UserCode.named(reference), compile=compile)
    persona = replace(persona, state=state_of(persona.bot(), persona.code.texts))
    return Player(name or persona.code.name, persona)


@dataclass
class Roster:
    """The personas that go by a name: the built-in ones, the user's additions, and `custom`."""

    settings: Farkle
    named: dict[str, Player] = field(init=False)

    def __post_init__(self) -> None:
        self.named, _ = {}, self.settings.given_dice  # which are refused now if they are wrong
        for name, data in self.settings.personas.items():
            self.named[name] = replace(self.read(data, f"personas.{name}"), name=name)
        if self.settings.custom:
            self.named["custom"] = player_from({"kind": "custom", **self.settings.custom}, "custom", "custom")

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player:
        """Read the player that the setting `key` names, and give it the dice of its side."""
        return self.settings.with_dice(self.read(reference, key, beside), "p1_dice" if key in SUBJECTS else "p2_dice")

    def read(self, reference: Any, key: str, beside: Path | None = None) -> Player:
        """Read a name, file, class, MLflow address or written-out persona. `beside` is its own file's folder."""
        catalogue = self.settings.catalogue
        if isinstance(reference, Holder):
            dice = read_set(reference.dice, catalogue, f"{key}.dice", (self.settings.rules.dice,))
            return holding(self.read(reference.player, key, beside), dice)
        if isinstance(reference, dict):
            if beside is None and reference.keys() - {*SET_KEYS, "compile"} == {"name", "class"}:
                compile = schema.read_value(bool, reference.get("compile", True), f"{key}.compile")
                player = _class_player(str(reference["class"]), str(reference["name"]), compile)
                return holding(player, set_from(reference, catalogue, key))
            return player_from(reference, "unnamed", key, catalogue)
        text, where = schema.read_value(str, reference, key), located(reference)
        if known := find(text, self.named):
            return self.named[known]
        if text.startswith(("runs:/", "models:/")):
            assert isinstance(self.settings, Store)
            content, name = stored_text(self.settings.store_uri(), text)
            data = parse(content, text)
            return player_from(schema.mapping(data, key), name, catalogue=catalogue)
        if names_code(text):
            if beside is not None:
                refuse_code(reference, f"pool.add=[{text}]")
            return _class_player(text)
        if text and exists(path := user_path(text, beside)):
            return read_player(path, catalogue)
        if "/" in text or "\\" in text or text.casefold().endswith((".yaml", ".yml")):
            raise UserError(f"{where}{key}: there is no file {user_path(text, beside)}. Check the path.")
        raise UserError(f"{where}{key}: {text!r} is no persona and no file. {suggestion(text, self.named)}")


def stored(player: Player) -> dict[str, Any]:
    """The player written out, so that a stored job does not depend on files that may change."""
    if isinstance(persona := player.persona, ClassPersona):
        return {"name": player.name, "class": str(persona.code), "compile": persona.compile} | set_data(persona.dice)
    return player.as_data()


def check_playable(players: Iterable[Player], rules: Rules, exact: bool) -> None:
    """Refuse at once what would fail later."""
    players = list(players)
    for player in players:
        if (dice := player.persona.dice) and len(dice) != rules.dice:
            held = f"{player.name} has {len(dice)} dice ({set_words(dice_ids(dice, 0))})"
            cause = f"{held}, but these rules are played with {rules.dice}."
            raise UserError(advised(cause, "Give it others with p1_dice= or p2_dice=.", "Choose other dice for it."))
        check_shared_dice(rules, [players[0].persona.dice, dice])
        if isinstance(player.persona, Solved):
            check_solvable(rules, player.persona.dice)
        if isinstance(player.persona, MaxScore):
            check_mean_turn(rules, player.persona.dice)
    if exact:
        check_covered(rules, MATCH_STEPS)
        for persona in (each.persona for each in players if isinstance(each.persona, Scripted)):
            persona.seat(Setup(rules))


def origin_notes(players: Iterable[Player], setup: Setup) -> list[str]:
    """A note for each player that evolved for other rules than these."""
    notes = []
    for player in players:
        if isinstance(origin := player.origin.get("rules"), dict):
            changes, now = changes_since(origin, setup.rules), setup.endgame
            if not _same(now, then := player.origin.get("endgame", now)):
                changes.append(f"endgame {schema.label(str(then).lower())} (now {str(now).lower()})")
            if changes:
                notes.append(f"{player.name} evolved for other rules: {', '.join(changes)}.")
            own, then = dice_ids(player.persona.dice, setup.rules.dice), player.origin.get("p1_dice")
            if isinstance(then, list) and sorted(then := list(map(str, then))) != sorted(own):
                notes.append(f"{player.name} evolved for other dice: {set_words(then)} (now {set_words(own)}).")
            elif not then and player.persona.dice:
                notes.append(f"{player.name} evolved for ordinary dice, and now throws {set_words(own)}.")
    return list(dict.fromkeys(notes))


def _same(value: bool, written: Any) -> bool:
    try:
        return bool(schema.read_value(bool, written, "") == value)
    except UserError:
        return False
