"""Choosing a player's dice from the catalogue."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from nicegui import events, ui

from engine.farkle.die import JOKER, ORDINARY, DiceSet, Die, face_text
from engine.farkle.patterns import FACES
from evolve.files.catalogue import shipped
from evolve.files.dice_lists import as_set, dice_ids
from evolve.files.names import fold, set_words
from evolve.lab.tab_state import Holder, TabState
from evolve.lab.widgets import FIELD, box, button, quiet_button, sheet

_DISPUTED = " (disputed weights)"


def _name(die: Die) -> str:
    is_disputed = die.id in shipped().disputed and die in shipped().dice
    return (die.name or die.id) + (_DISPUTED if is_disputed else "")


def _meant(text: str, names: dict[str, str]) -> str | None:
    """The die with this name or id, or else the first of those that the list shows for it."""
    same = (key for key, name in names.items() if fold(text) in (fold(key), fold(name.removesuffix(_DISPUTED))))
    return next(chain(same, (key for key, name in names.items() if fold(text) in fold(name))), None)


def _chances(die: Die) -> list[str]:
    first, *others = (f"{100 * weight / sum(die.weights):.0f}%" for weight in die.weights)
    return [f"{face_text(JOKER)} {first}" if die.joker else first, *others]


class DicePicker:
    """A button that names a player's dice, and opens a sheet to change them.

    `own` gives the dice that its persona brings, which it plays until others are chosen. Without it, those
    of the holder's own persona count.
    """

    def __init__(self, tab: TabState, holder: Holder, label: str, own: Callable[[], DiceSet] | None = None) -> None:
        self._tab, self._holder, self._label, self._own = tab, holder, label, own or partial(tab.own_dice, holder)
        self.button = quiet_button("", "casino", self._open).props(remove="no-wrap").classes("dice-button")
        tab.changed.follow(self._follow)

    def rename(self, label: str | None) -> None:
        """Without a label, its player has left the table."""
        self._label = label or ""
        self.button.set_visibility(bool(label))
        self._follow()

    def _follow(self) -> None:
        dice = self._tab.dice(self._holder, self._own())
        self.button.text = f"{self._label}: {set_words(dice_ids(dice, 0)) or 'ordinary dice'}"

    def _dice(self) -> DiceSet:
        count = self._tab.setup.rules.dice
        return (*self._tab.dice(self._holder, self._own()), *[ORDINARY] * count)[:count]

    def _open(self) -> None:
        kinds = {die.id: die for die in (ORDINARY, *self._tab.catalogue.dice, *self._own(), *self._dice())}
        names = {key: _name(die) for key, die in kinds.items()}
        rows: list[tuple[ui.select, list[ui.label]]] = []

        def show() -> None:
            for (choice, chances), die in zip(rows, self._dice(), strict=True):
                choice.value = die.id
                for label, text in zip(chances, _chances(die), strict=True):
                    label.text = text

        def use(dice: DiceSet | None) -> None:
            self._tab.set_dice(self._holder, dice and as_set(dice))
            show()

        def choose(place: int, event: events.ValueChangeEventArguments[str]) -> None:
            if event.value != (dice := self._dice())[place].id:
                use((*dice[:place], kinds[event.value], *dice[place + 1 :]))

        def typed(place: int, event: events.GenericEventArguments) -> None:
            """Left alone, the field would go on showing what was typed, above the chances of the old die."""
            text, choice = event.args, rows[place][0]
            if key := _meant(text, names):
                choice.value = key
            else:
                ui.notify(f"No die is called “{text}”.", type="warning")
            choice.run_method("updateInputValue", names[choice.value], True)
            choice.run_method("hidePopup")

        with sheet(f"{self._label}: the dice", "dice-sheet") as dialog:
            with box("die-choice head"):
                ui.label("The chance of each face. A J is a joker, in place of the 1.").classes("hint")
                with box("face-chances"):
                    for face in FACES:
                        ui.label(str(face))
            for place, die in enumerate(self._dice()):
                with box("die-choice"):
                    choice = ui.select(names, label=f"Die {place + 1}", value=die.id, with_input=True).props(FIELD)
                    # Quasar itself takes a marked option. It would unmark the old die only once it has filtered.
                    quasar = f"getElement({choice.id}).$refs.qRef"
                    choice.on("input", js_handler=f"() => {quasar}.setOptionIndex(-1)")
                    on_enter = f"({{target}}) => target.value && {quasar}.getOptionIndex() < 0 && emit(target.value)"
                    choice.on("keydown.enter", partial(typed, place), js_handler=on_enter)
                    with box("face-chances"):
                        rows.append((choice.on_value_change(partial(choose, place)), [ui.label() for _ in FACES]))
            with box("toolbar"):
                button("All like die 1", "content_copy", lambda: use(self._dice()[:1] * len(rows)))
                button("Reset", "restart_alt", lambda: use(None))
                box("gap")
                button("Done", "check", dialog.close, main=True)
        show()
