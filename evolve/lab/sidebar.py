"""The settings that the Farkle views share: rules, the custom persona, the players, their dice and the seed."""

from functools import partial

from nicegui import ui

from engine.farkle.rules import MOST_PLAYERS
from evolve.files.persona_file import persona_text
from evolve.files.yaml_data import read_yaml
from evolve.lab import widgets
from evolve.lab.champions import Finder
from evolve.lab.dice_picker import DicePicker
from evolve.lab.pickers import SeatPicker, rules_picker
from evolve.lab.rules_sheet import open_rules
from evolve.lab.tab_state import Lab, TabState
from evolve.settings.common import draw_seed
from evolve.settings.recorded import MOST_SEED
from evolve.settings.shipped import CONF

LOW_TARGET, HIGH_TARGET, _TARGET_STEP = 1000, 20_000, 500
_GENES = {"threshold": "Threshold", "lead_modifier": "Lead modifier", "risk_dice": "Risk dice"}


class Sidebar:
    def __init__(self, lab: Lab, tab: TabState, fold: widgets.Action) -> None:
        self._lab, self._tab = lab, tab
        self._fold_button(fold)
        with widgets.box("group"):
            self._rules()
        with widgets.box("group") as self.custom:
            self._custom()
        with widgets.box("group") as self.players:
            self._players()
        with widgets.box("group") as self.dice, widgets.box("field-row"):
            seed = widgets.WholeNumber("Seed", tab.seed, 0, MOST_SEED)
            seed.changed.subscribe(lambda: tab.set_seed(seed.value, seed.refusal))
            widgets.icon_button("Draw a new seed", "casino", lambda: seed.set(draw_seed()))

    def _fold_button(self, fold: widgets.Action) -> None:
        """On a phone the settings fold away, so that the game comes first. Their button still names the rules."""
        with widgets.island(), widgets.button("Settings", "tune", fold).classes("fold") as button:
            rules = ui.label().classes("in-play")
        button.props("aria-label=Settings").props["aria-describedby"] = rules.html_id

        def follow() -> None:
            rules.text = f"{self._tab.rule_sets.title}, to {self._tab.setup.rules.target:,} points"

        self._tab.changed.follow(follow)

    def _rules(self) -> None:
        tab = self._tab

        with widgets.box("field-row"):
            rules_picker(tab, "Rules")
            widgets.icon_button("Read these rules", "menu_book", lambda: open_rules(tab.setup.rules))
        steps = LOW_TARGET, HIGH_TARGET, _TARGET_STEP
        target = widgets.Slider("Target", *steps, tab.setup.rules.target, lambda to: tab.change_rules(target=to))
        tab.changed.subscribe(lambda: target.show(tab.setup.rules.target))
        self.endgame = ui.switch(
            "Endgame sense", value=tab.setup.endgame, on_change=lambda to: tab.change(endgame=to.value)
        )
        self.endgame.props('dense title="Personas take a win on the spot, and never bank a losing last turn"')

    def _custom(self) -> None:
        tab, bounds = self._tab, read_yaml(CONF / "genome" / "classic.yaml")["genes"]
        with widgets.box("group-head"):
            widgets.heading("The custom persona")
            widgets.quiet_button("Save", "download", self._save).props('title="Save the sliders as a persona file"')
        for gene, name in _GENES.items():
            low, high, step = (int(bounds[gene][key]) for key in ("low", "high", "step"))
            widgets.Slider(name, low, high, step, getattr(tab.custom.persona, gene), partial(tab.set_gene, gene))
        with widgets.island():
            about = ui.label().classes("hint custom-about")

        def describe() -> None:
            about.text = tab.custom.persona.describe(tab.setup.rules)

        tab.changed.follow(describe)

    def _save(self) -> None:
        player = self._tab.custom
        genes = "_".join(str(getattr(player.persona, gene)) for gene in _GENES)
        ui.download.content(persona_text(player, self._tab.setup.rules), f"custom_{genes}.yaml", "application/yaml")

    def _players(self) -> None:
        tab = self._tab
        with widgets.box("group-head"):
            widgets.heading("Players")
            find = widgets.box()
        Finder(self._lab.archive, tab, find)
        self._seats = widgets.island("seats")
        self._dice_pickers, self._shows_dice = list[DicePicker](), tab.kept("sidebar.dice", False)
        with widgets.island("seat-buttons"):
            self._add = widgets.quiet_button("Add a player", "person_add", partial(self._resize, 1))
            self._remove = widgets.quiet_button("Remove the last", "person_remove", partial(self._resize, -1))
            self._offer_dice = widgets.quiet_button("Loaded dice", "casino", self._show_dice)
        for each in (self._add, self._remove):
            each.props("data-once")
        self._swap = ui.switch(value=tab.swap, on_change=lambda to: tab.change(swap=to.value)).props("dense")
        tab.changed.follow(self._follow_seats)

    def _resize(self, more: int) -> None:
        self._tab.change_rules(players=self._tab.setup.rules.players + more)

    def _show_dice(self) -> None:
        self._shows_dice.set(True)
        self._follow_seats()

    def _follow_seats(self) -> None:
        tab, names = self._tab, self._tab.players
        for seat in range(len(self._dice_pickers), len(names)):
            with self._seats, SeatPicker(tab, role := f"Player {seat + 1}", seat, describe=seat < 2).box:
                self._dice_pickers.append(DicePicker(tab, seat, role))
        shows_dice = self._shows_dice.value or any(each.persona.dice for each in tab.matchup.players)
        self._offer_dice.set_visibility(not shows_dice)
        for each in self._dice_pickers:
            each.button.set_visibility(shows_dice)
        self._add.set_visibility(len(names) < MOST_PLAYERS)
        self._remove.set_visibility(len(names) > 2)
        self._swap.text = "Swap seats every other game" if len(names) == 2 else "Rotate the seats every game"
