"""Whom the adviser advises: both players' dice, and the champion that may have brought them."""

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas.answer import Answer
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import against_dice, basis_note
from evolve.lab.dice_picker import DicePicker
from evolve.lab.messages import for_page
from evolve.lab.pickers import upload_button
from evolve.lab.real_game import ME, OPPONENT
from evolve.lab.tab_state import TabState, given
from evolve.lab.widgets import Notice, box, select
from evolve.settings.players import check_playable, origin_notes

_NOBODY = ""


class Advisee:
    """A champion counts as in `farkle advise persona=`."""

    def __init__(self, tab: TabState) -> None:
        self._tab, self._name = tab, tab.kept("adviser.champion", _NOBODY)
        with box("toolbar advised"):
            DicePicker(tab, ME, "You", self._own_dice)
            DicePicker(tab, OPPONENT, "Opponent", self._opponents_dice)
            with box("field-row"):
                self._select = select("Champion", self._choices(), self._name.value, lambda to: self._choose(to.value))
                upload_button(tab, "Upload a persona file", self._uploaded, lambda text: self._unread.show(text))
        self._unread, self._notes = Notice("problem"), Notice()
        tab.enlisted.subscribe(lambda: self._select.set_options(self._choices()))
        tab.changed.follow(self._explain)

    def _choices(self) -> dict[str, str]:
        """Any other persona would change nothing."""
        return {_NOBODY: "none: optimal play on both sides"} | {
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
        if (player := self._player()) and isinstance(player.persona, Answer):
            return against_dice(player.persona, self._tab.chosen_dice(OPPONENT))
        return None

    def _opponents_dice(self) -> DiceSet:
        sets = {each.persona.dice for each in answer.opponents} if (answer := self.answer()) else set()
        return sets.pop() if len(sets) == 1 else ()

    @property
    def sets(self) -> tuple[DiceSet, DiceSet]:
        return self._tab.dice(ME, self._own_dice()), self._tab.dice(OPPONENT)

    def _explain(self) -> None:
        try:
            player = self._chosen()
        except UserError as error:
            self._notes.show(f"The advice leaves out {self._name.value}. {for_page(error)}")
            return
        self._notes.show(*([basis_note(player), *origin_notes([player], self._tab.setup)] if player else []))
