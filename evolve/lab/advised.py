"""Who sits at the adviser's table: the players, their order and dice, and the champion that may have brought those."""

from itertools import zip_longest

from nicegui import ui

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas.answer import Answer
from engine.farkle.rules import MOST_PLAYERS
from evolve.files import schema
from evolve.files.names import fold
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import against_dice, basis_note
from evolve.lab.dice_picker import DicePicker
from evolve.lab.messages import for_page
from evolve.lab.opponents import SEATS
from evolve.lab.pickers import upload_button
from evolve.lab.real_game import ME, YOU, Table
from evolve.lab.tab_state import TabState, given
from evolve.lab.widgets import FIELD, Mishap, Notice, box, island, select
from evolve.settings.players import check_playable, origin_notes

_NOBODY, _OPPONENT, _LONGEST_NAME = "", 1, 24


class Advisee:
    """A champion counts as in `farkle advise persona=`."""

    def __init__(self, tab: TabState) -> None:
        self._tab, self._name = tab, tab.kept("adviser.champion", _NOBODY)
        counts = list(range(2, MOST_PLAYERS + 1))
        with box("toolbar top-aligned seating"):
            self._count = select("Players", counts, len(tab.players), lambda to: tab.change_rules(players=to.value))
            self._seat = tab.keep("adviser.seat", select("You play", dict(enumerate(SEATS)), 0))
            self._names = tab.keep("adviser.names", ui.input("Names").props(FIELD).classes("names"))
            self._names.props('hint="Yours first, then in the order of play, with commas" debounce=300')
            self._all = tab.keep("adviser.all", ui.switch("Advise every player").props("dense"))
        with island("toolbar advised") as self._dice:
            self._pickers = [
                DicePicker(tab, ME, YOU, self._own_dice),
                DicePicker(tab, _OPPONENT, "Opponent", self._opponents_dice),
            ]
            with box("field-row"):
                self._select = select("Champion", self._choices(), self._name.value, lambda to: self._choose(to.value))
                upload_button(tab, "Upload a persona file", self._uploaded, lambda text: self._unread.show(text))
        self._unread, self._notes = Mishap(), Notice()
        tab.enlisted.subscribe(lambda: self._select.set_options(self._choices()))
        tab.changed.follow(self._follow)
        for control in (self._seat, self._names, self._all):
            control.on_value_change(lambda: tab.changed.emit())

    def _follow(self) -> None:
        names = self._named()
        self._count.value = len(names)
        if len(self._seat.options) != len(names):
            self._seat.set_options(dict(enumerate(SEATS[: len(names)])), value=min(self._seat.value, len(names) - 1))
        for player in range(len(self._pickers), len(names)):
            with self._dice:
                self._pickers.append(DicePicker(self._tab, player, names[player], own=tuple))
        for picker, name in zip_longest(self._pickers, names):
            picker.rename(name)
        self._explain()

    def _named(self) -> tuple[str, ...]:
        """No two are alike for `review`, which tells players apart by their names."""
        count, names = self._tab.setup.rules.players, dict[str, str]()
        parts = (self._names.value or "").split(",")
        typed = [schema.label(" ".join(each.split()))[:_LONGEST_NAME].rstrip() for each in parts]
        usual = [YOU, "Opponent"] if count == 2 else [YOU, *(f"Opponent {player}" for player in range(1, count))]
        for player, (name, otherwise) in enumerate(zip([*typed, *[""] * count], usual, strict=False), 1):
            name = name if fold(name).rstrip(".") else otherwise
            while fold(name).rstrip(".") in names:
                name = f"{name} ({player})"
            names[fold(name).rstrip(".")] = name
        return tuple(names.values())

    def _choices(self) -> dict[str, str]:
        """Any other persona would change nothing."""
        return {_NOBODY: "none"} | {
            name: entry.label
            for name, entry in self._tab.entries.items()
            if entry.player.persona.dice or isinstance(entry.player.persona, Answer)
        }

    def _choose(self, name: str | None) -> None:
        self._unread.show()
        self._name.set(name or _NOBODY)
        self._tab.changed.emit()

    def _uploaded(self, name: str) -> None:
        if name in self._choices():
            self._select.value = name
        else:
            self._unread.show(f"{name} brings no dice and no opponents, so it has no bearing on the advice.")

    def _chosen(self) -> Player | None:
        """The champion with the dice that it throws here. A UserError says why these rules cannot seat it."""
        if not self._name.value:
            return None
        player = given(self._tab.entries[self._name.value].player, self._tab.chosen_dice(ME))
        check_playable([player], self._tab.setup.rules, exact=False)
        return player

    def _player(self) -> Player | None:
        try:
            return self._chosen()
        except UserError:
            return None

    def _own_dice(self) -> DiceSet:
        return player.persona.dice if (player := self._player()) else ()

    def answer(self) -> Answer | None:
        if self._tab.setup.rules.players == 2 and (player := self._player()) and isinstance(player.persona, Answer):
            return against_dice(player.persona, self._tab.chosen_dice(_OPPONENT))
        return None

    def _opponents_dice(self) -> DiceSet:
        sets = {each.persona.dice for each in answer.opponents} if (answer := self.answer()) else set()
        return sets.pop() if len(sets) == 1 else ()

    @property
    def table(self) -> Table:
        tab, names = self._tab, self._named()
        brought = {ME: self._own_dice(), _OPPONENT: self._opponents_dice()}
        sets = tuple(tab.dice(player, brought.get(player, ())) for player in range(len(names)))
        return Table(tab.setup.rules, names, sets, min(self._seat.value, len(names) - 1), bool(self._all.value))

    def _explain(self) -> None:
        try:
            player = self._chosen()
        except UserError as error:
            self._notes.show(f"The advice leaves out {self._name.value}. {for_page(error)}")
            return
        if player and self._tab.setup.rules.players > 2:
            self._notes.show(f"At a table of more than two, the advice takes only the dice of {player.name}.")
            return
        self._notes.show(*([basis_note(player), *origin_notes([player], self._tab.setup)] if player else []))
