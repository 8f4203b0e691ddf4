"""Rules as the lab shows them to be read."""

from collections.abc import Sequence

from nicegui import ui

from engine.farkle.rules import Rules, Setup
from evolve.lab.widgets import icon_button, island, quiet_button, sheet, table
from evolve.output.rules_text import meld_rows, rule_sentences
from evolve.settings.rules import rules_title


def draw_melds(rules: Rules) -> None:
    table(["Meld", "Points"], meld_rows(rules)).props("wrap-cells").classes("melds")


def draw_sentences(rules: Rules) -> None:
    for sentence in rule_sentences(rules):
        ui.label(sentence).classes("rule")


def open_rules(rules: Rules, order: Sequence[str] = ()) -> None:
    """`order` names the players of a game, from the one who starts."""
    title = rules_title(rules)
    with sheet(title[0].upper() + title[1:], "rules-sheet") as dialog:
        if order:
            ui.label(f"In this game, the order of play is {', '.join(order)}.").classes("about")
        draw_sentences(rules)
        draw_melds(rules)
        quiet_button("Close", "close", dialog.close)


class Caption:
    """What a result was played by, with a button that opens those rules, whatever the settings have become."""

    _rules: Rules

    def __init__(self) -> None:
        with island("field-row caption") as self._row:
            self._text = ui.label().classes("hint")
            icon_button("Read the rules of this result", "menu_book", lambda: open_rules(self._rules))
        self.show(None)

    def show(self, setup: Setup | None, *more: str) -> None:
        self._row.set_visibility(setup is not None)
        if setup:
            rules = self._rules = setup.rules
            name, sense = rules_title(rules), "on" if setup.endgame else "off"
            played = f"The games follow {name}, to {rules.target:,} points, with endgame sense {sense}."
            self._text.text = " ".join([played, *more])
