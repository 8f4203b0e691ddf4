"""A batch of duels and what each card is worth in it, for the Duel and the Balance view."""

from collections.abc import Callable, Hashable
from typing import Any

from nicegui import ui

from evolve.games.duel.summary import CARD_COLUMNS, CARDS_KEY, DuelResult, card_cells
from evolve.lab.charts import interval_chart
from evolve.lab.duels import DuelChoice
from evolve.lab.on_request import OnRequest
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import WholeNumber, box, panel, table
from evolve.output.terminal import share_text
from evolve.settings.common import MOST_GAMES
from evolve.settings.recorded import MOST_SEED

_GAMES = 20_000


def _draw(result: DuelResult) -> None:
    shares = {f"White ({result.white}) wins": "white_win", f"Black ({result.black}) wins": "black_win"}
    rare = {"Draws": "draw", "Games that never end": "infinite"}
    shares |= {label: key for label, key in rare.items() if result.summary[key]}
    said = (f"{label}: {share_text(result.share(key))}." for label, key in shares.items())
    ui.label(f"{result.games:,} games. {' '.join(said)}").classes("shares")
    with box("beside"):
        if known := [(each.name, each.power) for each in result.cards if each.power]:
            interval_chart("Each card's power", known, "power in points of win share", 0)
        table([each.capitalize() for each in CARD_COLUMNS], map(card_cells, result.cards), stacked=True)
    ui.label(f"{CARDS_KEY} All intervals are 95%.").classes("hint")


class CardPower:
    """`key` names what the tab keeps of it. It has a Seed field unless the view brings a seed of its own."""

    def __init__(
        self, lab: Lab, tab: TabState, key: str, is_current: Callable[[], bool] = lambda: True, own_seed: bool = False
    ) -> None:
        self._asked: tuple[DuelChoice | None, Hashable, int | None] = None, None, None
        with panel("Card power", "card-power") as self.panel:
            self._about = ui.label().classes("hint")
            self._request = OnRequest(lab, tab, f"{key}.cards", "Measure the cards", _draw, is_current, follows=True)
        with self._request.controls:
            self._games = WholeNumber("Games", _GAMES, 2, MOST_GAMES)
            self._seed = WholeNumber("Seed", tab.seed, 0, MOST_SEED) if own_seed else None
            self._swap = ui.switch("Swap seats every other game").props("dense")
        controls: dict[str, Any] = {"games": self._games.field, "swap": self._swap}
        for name, control in (controls | ({"seed": self._seed.field} if self._seed else {})).items():
            tab.keep(f"{key}.cards.{name}", control).on_value_change(lambda: self.ask(*self._asked))

    def ask(self, choice: DuelChoice | None, files: Hashable, seed: int | None = None) -> None:
        self._asked, games = (choice, files, seed), self._games.value
        seed = self._seed.value if self._seed else seed
        if choice:
            self._about.text = f"What each card is worth when {choice.white.label} plays {choice.black.label}."
        if choice and games and seed is not None:
            self._request.ask(choice.line(seats="swap" if self._swap.value else None, games=games, seed=seed), files)
        else:
            self._request.ask(None)
