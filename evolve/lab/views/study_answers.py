"""What the Study view works out on request: a comparison of the champions, and the profiles of one's genes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from nicegui import ui

from engine.farkle.rules import Rules, Setup
from evolve.analysis.comparison import Comparison, difference_cells
from evolve.analysis.explanation import Explanation, gene_cells
from evolve.analysis.pool_result import PoolResult
from evolve.evolution.explaining import GAMES, SEED, TOLERANCE
from evolve.evolution.results import SelfPlayResult
from evolve.files import schema
from evolve.games.ranges import is_number
from evolve.games.stated import StatedGame
from evolve.lab.charts import Chart, interval_chart, profile_chart
from evolve.lab.lines import Line
from evolve.lab.on_request import OnRequest
from evolve.lab.reproduce import dice_words
from evolve.lab.rules_sheet import Caption
from evolve.lab.studies import Conditions, Evolution, Evolutions, Strategy
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import WholeNumber, box, heading, panel, select, select_several, table
from evolve.output.terminal import percent, share_text
from evolve.settings.common import MOST_GAMES
from evolve.settings.dice import dice_columns
from evolve.settings.overrides import key_of
from evolve.settings.recorded import MOST_SEED
from evolve.stats.differences import Difference

_MOST_PAIRS, _MOST_CHARTS = 28, 6
_TOLERANCES = {0.0005: "0.05 points", 0.001: "0.1 points", 0.002: "0.2 points", 0.005: "0.5 points", 0.01: "1 point"}
_TARGET = "rules.target"
_SIDES = {"p1_dice": "Whoever meets the pool throws", "p2_dice": "The pool throws"}


class _Method:
    """The fields that choose between exact odds and a simulation, which starts on the report's games."""

    def __init__(self, tab: TabState, key: str, changed: Callable[[], None]) -> None:
        self._method = select("Method", {"auto": "exact odds", "simulate": "simulation"}, "auto").classes("short")
        games, seed = WholeNumber("Games", GAMES, 2, MOST_GAMES), WholeNumber("Seed", SEED, 0, MOST_SEED)
        self._numbers = games, seed
        controls: dict[str, Any] = {"method": self._method, "games": games.field, "seed": seed.field}
        for name, control in controls.items():
            tab.keep(f"{key}.{name}", control).on_value_change(changed)

    def settings(self, is_exact: bool) -> dict[str, Any] | None:
        """Show the fields that are needed, and return their settings, or None while one is refused."""
        self._method.set_visibility(is_exact)
        is_exact &= self._method.value == "auto"
        for each in self._numbers:
            each.field.set_visibility(not is_exact)
        games, seed = (each.value for each in self._numbers)
        if is_exact:
            return {"method": "exact"}
        return None if games is None or seed is None else {"games": games, "seed": seed}


def draw_caption(game: StatedGame, *more: str) -> None:
    """Say under which rules, and with which dice, a result was found."""
    if not game.is_farkle:
        ui.label(" ".join([f"The settings are {game.line}.", *more])).classes("hint")
        return
    rules, sides = schema.read(Rules, game.rules), dice_columns(game.as_json())
    said = [f"{who} {sides[side]}." for side, who in _SIDES.items() if side in sides]
    if rules.players > 2:
        said.append(f"The table has {rules.players} seats, so an even share is {percent(1 / rules.players)}.")
    Caption().show(Setup(rules, bool(game.endgame)), *said, *more)


def _how(result: PoolResult) -> str:
    games = result.games
    return f"The win shares are from {games:,} games against each opponent." if games else "The win shares are exact."


def _pair_cells(pair: Difference, exact: bool) -> list[str]:
    cells = difference_cells(pair, exact)
    return [*cells[:3], f"open; try {pair.games_needed:,} games"] if pair.games_needed else cells


def _draw_comparison(result: Comparison) -> None:
    exact, players, pairs = result.exact, [each for _, each in result.ranked], result.closest_first
    draw_caption(result.game, *result.dice_lines([*players, *result.opponents]), _how(result))
    ui.label(" ".join(result.sentences)).classes("about sentences")
    with box("beside"):
        shares = [(each.name, each.win_share) for each in players]
        interval_chart("Each player's win share", shares, "win share against the pool (%)")
        rows = ([rank, each.name, share_text(each.win_share)] for rank, each in result.ranked)
        table(["Rank", "Player", "Win share" if exact else "Win share (95% interval)"], rows, 2).classes("shares")
    title = f"The closest {_MOST_PAIRS} of {len(pairs)} pairs" if len(pairs) > _MOST_PAIRS else "Each pair"
    with ui.expansion(title, value=len(pairs) <= _MOST_CHARTS).props("dense switch-toggle-side"):
        columns = ["Ahead", "Behind", "By points" if exact else "By points (95% for all pairs at once)", "Real"]
        table(columns, (_pair_cells(each, exact) for each in pairs[:_MOST_PAIRS]), 2, stacked=True).classes("pairs")


def _draw_comparisons(*results: Comparison) -> None:
    if len(results) == 1:
        _draw_comparison(results[0])
        return

    from evolve.analysis.transfer import about_matrix, transfer, transfer_cells, transfer_sentence

    rows = transfer(results)
    ui.label(transfer_sentence({"": rows})).classes("about sentences")
    if len(cells := transfer_cells(rows)):
        ui.label(f"{about_matrix(rows)} {_how(results[0])}").classes("hint")
        table(["", *cells.columns[1:]], cells.to_numpy().tolist()).classes("transfer")
    for result in results:
        target = schema.read(Rules, result.game.rules).target
        with ui.expansion(f"At the target {target}").props("dense switch-toggle-side"):
            _draw_comparison(result)


class _Place(NamedTuple):
    """Rules and a pool under which players can be compared. Several `jobs` differ only in their target."""

    conditions: Conditions
    jobs: list[Evolution]


def _places(jobs: Sequence[Evolution]) -> dict[str, _Place]:
    """Return the different conditions of a study's jobs by their names on the page."""
    alike: dict[Conditions, dict[Conditions, tuple[str, Evolution]]] = {}
    for job in jobs:
        assert job.conditions
        offered = {job.conditions: job.name}
        if isinstance(job.result, SelfPlayResult):  # which favours the champion that evolved against it
            offered = {
                job.conditions._replace(pool=()): f"{job.name}, built-in pool",
                job.conditions: f"{job.name}, its mix",
            }
        for conditions, name in offered.items():
            shared = conditions._replace(game=tuple(each for each in conditions.game if key_of(each) != _TARGET))
            alike.setdefault(shared, {}).setdefault(conditions, (name, job))
    places: dict[str, _Place] = {}
    for shared, group in alike.items():
        places |= {f"as in {name}": _Place(conditions, [job]) for conditions, (name, job) in group.items()}
        names, own = zip(*group.values(), strict=True)
        if len(group) > 1:
            targets = ",".join(map(str, sorted(each.rules.target for each in own)))
            swept = shared._replace(game=(*shared.game, f"{_TARGET}={targets}"))
            title = f"every target, otherwise as in {names[0]}" if len(alike) > 1 else "every target"
            places[title] = _Place(swept, list(own))
    return places


class ComparisonPanel:
    def __init__(self, lab: Lab, tab: TabState, study: Evolutions, is_current: Callable[[], bool]) -> None:
        self._study, key = study, f"study.{study.top.id}.compare"
        jobs = [each for each in study.jobs if each.conditions]
        self._places = _places(jobs)
        self._players = {each.name: (each, each.champion) for each in study.jobs if each.champion}
        champions, first = list(self._players), jobs[0]
        for job in study.jobs if len(study.jobs) == 1 else ():
            self._players |= {each.name: (job, each) for each in job.front[1:]}
        names = list(dict.fromkeys([*self._players, *(name for each in jobs for name in each.built_in)]))
        chosen = champions if len(champions) > 1 else [*champions, *first.built_in]

        with panel("Comparison", "comparison"):
            ui.label("Each player meets the same pool under the same rules, and none plays another.").classes("hint")
            self._request = OnRequest(lab, tab, "study.comparisons", "Compare", _draw_comparisons, is_current)
        with self._request.controls:
            self._chosen = select_several("Players", names, chosen).classes("long")
            self._place = select("Rules and pool", list(self._places), next(iter(self._places))).classes("long")
            self._place.set_visibility(len(self._places) > 1)
            self._method = _Method(tab, key, self._ask)
        # What is on offer changes when a job ends.
        for name, control in (("players", self._chosen), ("place", self._place)):
            tab.keep(f"{key}.{name}.{control.options}", control).on_value_change(self._ask)
        self._ask()

    def _ask(self) -> None:
        conditions, jobs = self._places[self._place.value]
        job, chosen = jobs[0], [each for each in self._chosen.options if each in (self._chosen.value or ())]
        players: list[Any] = []
        for name in chosen:
            own, strategy = self._players.get(name, (None, None))
            if own and strategy and own.is_farkle == job.is_farkle:
                players.append({"player": strategy.word, "label": name})
            elif name in job.built_in:
                players.append(name)
        self._chosen.props["display-value"] = f"{len(players)} of {len(self._chosen.options)}"
        how = self._method.settings(all(each.is_exact for each in jobs))
        if len(players) < 2 or how is None:
            self._request.ask(None, refusal="Choose at least two players of this game." if len(players) < 2 else "")
            return
        # Where all champions throw one set, the built-in players get it too. Otherwise each keeps its own.
        sets = {each.dice.get("p1_dice") for each in self._study.jobs if each.champion}
        dice = dice_words(job.rules, *sets) if job.is_farkle and len(sets) == 1 else []
        words = [*conditions.game, *dice, *conditions.pool]
        line = Line.of("compare", {"players": players} | how, *words, sweep=len(jobs) > 1)
        self._request.ask(line, self._study.version, solves=any(each.solves for each in self._study.jobs))


def _draw_profiles(result: Explanation) -> None:
    genes = result.by_importance
    share = f"The player wins {share_text(result.win_share)} against the pool."
    draw_caption(result.game, *result.own_dice_lines("The player"), _how(result), share)
    ui.label(" ".join(result.sentences)).classes("about sentences")
    with box("profile-charts"):
        for gene in genes[:_MOST_CHARTS]:
            Chart(f"The win share as {gene.name} varies").draw(profile_chart(result, gene))
    most = f" The {_MOST_CHARTS} most important genes are drawn." if len(genes) > _MOST_CHARTS else ""
    ui.label(f"The dashed line is the player's own value, and the shaded range measured as flat.{most}").classes("hint")
    columns = ["Gene", "Value", "Range", "Importance (points)", "Flat", "Best", "Rounded"]
    table(columns, map(gene_cells, genes), stacked=True).classes("genes")


class ProfilesPanel:
    def __init__(self, lab: Lab, tab: TabState, study: Evolutions, is_current: Callable[[], bool]) -> None:
        self._asked: tuple[Evolution, Strategy | None] | None = None
        with panel(classes="profiles") as self._panel:
            self._title = heading("")
            ui.label("What each gene alone does to the win share against the run's pool.").classes("hint")
            self._request = OnRequest(lab, tab, "study.profiles", "Vary the genes", _draw_profiles, is_current)
        with self._request.controls:
            self._tolerance = select("Tolerance", _TOLERANCES, TOLERANCE).classes("short")
            self._method = _Method(tab, f"study.{study.top.id}.explain", self._ask_again)
        tab.keep("study.tolerance", self._tolerance).on_value_change(self._ask_again)

    def _ask_again(self) -> None:
        if self._asked:
            self.ask(*self._asked)

    def ask(self, job: Evolution, strategy: Strategy | None) -> None:
        self._asked, how = (job, strategy), self._method.settings(job.is_exact)
        can_vary = bool(strategy and job.conditions) and any(map(is_number, job.result.genes.values()))
        self._panel.set_visibility(can_vary)
        if not (can_vary and strategy and job.conditions and how):
            self._request.ask(None)
            return
        self._title.text = f"Gene profiles of {strategy.name}"
        tolerance = self._tolerance.value if self._tolerance.value != TOLERANCE else None
        settings = {"persona": strategy.word, "tolerance": tolerance} | how
        line = Line.of("explain", settings, *job.conditions.game, *job.conditions.pool)
        self._request.ask(line, job.record.ended, solves=job.solves)
