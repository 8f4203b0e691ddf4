"""A sweep or a single run of `evolve`: its champions, and the members of a trade-off's front."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from evolve.evolution.objectives import objective_text
from evolve.evolution.results import DiceResult, EvolveResult, FrontMember, Matchup, SelfPlayResult, TradeOffResult
from evolve.evolution.words import SET_COLUMNS, bound_sentence, exploitability_sentences, exploitability_text, set_cells
from evolve.files.names import set_words
from evolve.files.write import file_name
from evolve.lab.archive import evolved_entry
from evolve.lab.charts import Chart, front_chart, objective_title
from evolve.lab.duels import Bot, DuelChoice, run_bot
from evolve.lab.lines import Line, path_word
from evolve.lab.pickers import run_link
from evolve.lab.run_picker import RunPicker
from evolve.lab.studies import Evolution, Evolutions, Strategy, find_studies
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.views.study_answers import ComparisonPanel, ProfilesPanel, draw_caption
from evolve.lab.widgets import CommandLine, Notice, RowPicker, Use, box, button, panel, table
from evolve.output.terminal import percent, share_text
from evolve.runs.browsing import genes_text
from evolve.runs.repeating import own_command, repeating_commands
from evolve.runs.results import Fields
from evolve.settings.dice import dice_lines

_MOST_GENES = 4  # that a table has columns for
_PLAYS = {"watch": "visibility", "batch": "bar_chart", "play": "casino"}


def _draw_none() -> None:
    with panel():
        ui.label("Nothing has been evolved in this folder yet.").classes("empty")
        CommandLine("farkle evolve -m rules.target=2000,5000,10000 seed=1,2,3", "Start a sweep")


def _few_genes(genes: Iterable[Fields]) -> list[str]:
    names = list(dict.fromkeys(name for each in genes for name in each))
    return names if len(names) <= _MOST_GENES else []


def _gene_cells(genes: Fields, names: Sequence[str]) -> list[str]:
    values = (genes.get(name, "") for name in names)
    return [str(round(each, 3) if isinstance(each, float) else each) for each in values]


def _share_columns(rows: Sequence[EvolveResult | Matchup], is_sampled: bool) -> dict[str, Callable[[Any], str]]:
    """The columns for the win shares that these rows have, each with what fills its cells."""
    columns: dict[str, Callable[[Any], str]] = {}
    if is_sampled:
        columns["Win share (95% interval)"] = lambda row: share_text(row.win_share)
    if any(each.exact_win_share is not None for each in rows):
        columns["Exact" if is_sampled else "Exact win share"] = lambda row: percent(row.exact_win_share)
    return columns


def _is_sampled(result: EvolveResult) -> bool:
    return any(each.games for each in result.opponents)


def _champion_rows(jobs: Sequence[Evolution]) -> tuple[list[str], list[list[Any]]]:
    results = [each.result for each in jobs if each.champion]
    shares = _share_columns(results, not results or any(map(_is_sampled, results)))
    genes = _few_genes(each.genes for each in results if not isinstance(each, DiceResult))
    if any(isinstance(each, SelfPlayResult) for each in results):
        shares = {"Exploitability (points)": exploitability_text} | shares
    if any(isinstance(each, DiceResult) for each in results):
        shares["Best set found"] = lambda row: set_words(row.dice) if isinstance(row, DiceResult) else ""
    in_words = not genes and not all(isinstance(each, DiceResult) for each in results)
    columns = ["Run", *shares, *(["Champion"] if in_words else genes)]

    def cells(job: Evolution) -> list[Any]:
        if not job.champion:
            return [job.name, "no champion", *[""] * (len(columns) - 2)]
        last = [genes_text(job.record) or ""] if in_words else _gene_cells(job.result.genes, genes)
        return [job.name, *(cell(job.result) for cell in shares.values()), *last]

    return columns, list(map(cells, jobs))


def _objective_cell(name: str, member: FrontMember) -> str:
    return share_text(member.win_share) if name == "win_share" else objective_text(name, member.value(name))


def _draw_opponents(result: EvolveResult) -> None:
    shares = _share_columns(result.opponents, _is_sampled(result))
    rows = (
        [each.name if each.role == "pool" else f"{each.name} (held out)", *(cell(each) for cell in shares.values())]
        for each in result.opponents
    )
    table(["Against", *shares], rows)


def _draw_sets(job: Evolution, result: DiceResult) -> None:
    with panel("The best sets found", "best-sets"):
        ui.label(" ".join(result.sentences)).classes("about")
        table([each.capitalize() for each in SET_COLUMNS], map(set_cells, result.sets), 2, stacked=True)
        ui.label("The champion throws the first. A farkle chance is that of a throw of the whole set.").classes("hint")
        CommandLine(own_command(job.record))


def _mix_sentence(result: SelfPlayResult) -> str:
    members = ", ".join(f"{each.file.stem} ({each.weight:.0%})" for each in result.mix)
    ended = f"Self-play ended after {len(result.rounds)} rounds with the mix {members}."
    return " ".join([*exploitability_sentences(result), ended, "The champion is the best answer found to it."])


class StudyView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._lab, self._tab, self._rows = lab, tab, tab.kept("study.rows", dict[str, int]())
        find = partial(find_studies, lab.archive)
        self._studies = RunPicker("Sweep or run", tab.kept("study.run", ""), find, Evolutions, self._draw, _draw_none)

    def _picker(self, key: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], choose: Use) -> RowPicker:
        """Make a table whose picked row the tab keeps."""

        def chosen(place: int) -> None:
            self._rows.set(self._rows.value | {key: place})
            choose(place)

        return RowPicker(columns, rows, 1, chosen, stacked=len(columns) > 3)

    def _kept_row(self, key: str, count: int, usual: int = 0) -> int:
        return place if (place := self._rows.value.get(key, usual)) < count else usual

    def _draw(self, study: Evolutions) -> None:
        jobs, top = study.jobs, study.top

        def choose(place: int) -> None:
            with detail.clear():
                self._draw_job(jobs[place], profiles)

        with panel("Champions" if top.jobs else "Champion", "champions"):
            about = "Each win share is against the run's own pool and under its own rules."
            ui.label(f"{about} Pick a row." if len(jobs) > 1 else about).classes("hint")
            rows = self._picker(top.id, *_champion_rows(jobs), choose)
            CommandLine("\n".join(repeating_commands(each.record for each in jobs)))
            if any(each.can_resume for each in jobs):
                CommandLine(Line.of("evolve", {"resume": path_word(top.folder)}), "Finish it")
        detail = box("stack")
        profiles = ProfilesPanel(self._lab, self._tab, study, self._studies.is_current)
        if any(each.conditions for each in jobs):
            ComparisonPanel(self._lab, self._tab, study, self._studies.is_current)
        rows.pick(self._kept_row(top.id, len(jobs), next((at for at, each in enumerate(jobs) if each.champion), 0)))

    def _draw_job(self, job: Evolution, profiles: ProfilesPanel) -> None:
        with panel(f"The champion of {job.name}" if job.record.sweep_id else "How it plays", "champion"):
            Notice().show(job.problem)
            profiles.ask(job, job.champion)
            if not job.champion:
                return
            result = job.result
            searched = f"The search had the seed {result.seed}, and ended with generation {result.generations}."
            own = [{"name": "It", "dice": set_words(result.dice)}] if isinstance(result, DiceResult) else []
            throwers = [*own, *(each.as_json() for each in result.opponents)]
            draw_caption(result.stated, *dice_lines(result.stated.as_json(), throwers), searched)
            with box("beside"):
                with box("stack"):
                    if isinstance(result, SelfPlayResult):
                        ui.label(_mix_sentence(result)).classes("about")
                    ui.label(result.description).classes("about")
                    if result.simplified:
                        ui.label(result.simplified.sentence).classes("simplified")
                    Notice().show(*map(bound_sentence, result.bounds or ()))
                    self._draw_buttons(job, job.champion)
                _draw_opponents(result)
            if job.record.mlflow:
                run_link(job.record.id)
            CommandLine(own_command(job.record) if job.record.sweep_id else "")
        if isinstance(result, DiceResult):
            _draw_sets(job, result)
        if isinstance(result, TradeOffResult) and job.front:
            self._draw_front(job, result, profiles)

    def _draw_front(self, job: Evolution, result: TradeOffResult, profiles: ProfilesPanel) -> None:
        front, objectives = result.front, result.objectives
        pairs, genes = list(itertools.combinations(objectives, 2)), _few_genes(each.genes for each in front)

        def choose(place: int) -> None:
            strategy = job.front[place]
            for chart, (up, across) in zip(charts, pairs, strict=True):
                chart.draw(front_chart(result, across, up, [each.name for each in job.front], place))
            with member.clear():
                ui.label(f"{strategy.name}: {strategy.evolved.description}").classes("about")
                self._draw_buttons(job, strategy)
            profiles.ask(job, strategy)

        columns = ["Member", *(objective_title(name).capitalize() for name in objectives), *genes]
        cells = [
            [each.name, *(_objective_cell(name, row) for name in objectives), *_gene_cells(row.genes, genes)]
            for each, row in zip(job.front, front, strict=True)
        ]
        with panel("The trade-off front", "front"):
            about = "As measured, no member is beaten in every objective by another. Pick a point or a row to play it."
            ui.label(f"{about} The legend adds built-in players that lie outside a chart.").classes("hint")
            with box("beside"):
                with box("stack"):
                    charts = [Chart(f"The front: {up} against {across}") for up, across in pairs]
                with box("stack members"):
                    rows = self._picker(key := f"{job.record.id} front", columns, cells, choose)
                    member = box("stack member")
            for chart in charts:
                chart.on_point_click(lambda point: rows.pick(point.data_index) if point.series_index == 0 else None)
            CommandLine(own_command(job.record))
        rows.pick(self._kept_row(key, len(front)))

    def _draw_buttons(self, job: Evolution, strategy: Strategy) -> None:
        record, is_current = job.record, self._studies.is_current

        def play(view: str) -> None:
            if is_current():
                _, setup = strategy.evolved.in_farkle()
                self._tab.play_with(view, evolved_entry(strategy.evolved), setup, job.dice.get("p2_dice"))

        def duel(game: str, opponent: Bot) -> None:
            if is_current():
                bot = run_bot(record, record.folder / strategy.evolved.file)
                self._tab.choose_duel(DuelChoice(game, bot, opponent))

        def download() -> None:
            if is_current():
                ui.download.content(strategy.evolved.text, f"{file_name(strategy.name)}.yaml")

        with box("toolbar"):
            for view, icon in _PLAYS.items() if job.is_farkle else ():
                button(view.capitalize(), icon, partial(play, view), main=True)
            if job.duel:
                button("Step through a duel", "play_arrow", partial(duel, *job.duel), main=True)
            button("Download", "download", download)
