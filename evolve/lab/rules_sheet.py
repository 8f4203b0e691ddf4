"""Rules as the lab shows them to be read."""

from nicegui import ui

from engine.farkle.rules import Rules
from evolve.lab.widgets import box, heading, quiet_button, table
from evolve.output.rules_text import meld_rows, rule_sentences


def draw_melds(rules: Rules) -> None:
    table(["Meld", "Points"], meld_rows(rules)).props("wrap-cells").classes("melds")


def draw_sentences(rules: Rules) -> None:
    for sentence in rule_sentences(rules):
        ui.label(sentence).classes("rule")


def open_rules(rules: Rules) -> None:
    with ui.dialog(value=True) as dialog, box("panel rules-sheet"):
        heading(f"The {rules.name} rules")
        draw_sentences(rules)
        draw_melds(rules)
        quiet_button("Close", "close", dialog.close)
    dialog.on("hide", dialog.delete)
