"""`farkle evolve`"""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from evolve.analysis.grade import show_grade
from evolve.analysis.pool_result import MIXED_TABLES
from evolve.evolution.evolving import evolve, save
from evolve.evolution.objectives import objective_text
from evolve.evolution.results import DiceResult, EvolveResult, Matchup, Richer, SelfPlayResult, TradeOffResult
from evolve.evolution.settings import Settings, check, idle_settings, implied_options
from evolve.evolution.words import SET_COLUMNS, bound_sentence, exploitability_sentences, set_cells
from evolve.files.names import set_words
from evolve.files.write import shell_word, short_path
from evolve.games.ranges import is_number
from evolve.games.registry import FILE_GROUPS
from evolve.games.words import batch_words, game_words, opponent_words
from evolve.launch.command import Command
from evolve.output.terminal import heading, percent, share_text, table
from evolve.runs.record import Record
from evolve.runs.repeating import own_words
from evolve.settings.dice import dice_lines
from evolve.settings.no_effect import Effects
from evolve.settings.overrides import key_of
from evolve.stats.differences import estimate_points, share_points

_MOST_ROUNDS, _MOST_GENES = 20, 4


def _richer_line(richer: Richer) -> str:
    share = f"{percent(richer.win_share.value)} against this pool, {share_points(richer.gain.value)} points more"
    return f"A richer genome does better: the built-in persona of genome={richer.genome} wins {share}.\n"


def _opponent(matchup: Matchup) -> str:
    return f"{matchup.name} (held out)" if matchup.role == "holdout" else matchup.name


def _show_mix(result: SelfPlayResult) -> Iterator[Any]:
    shown = result.rounds[-_MOST_ROUNDS:]
    yield table(
        ["round", "against the mix", "the answer", "gains (points)"],
        ([each.round, each.mix, each.answer, estimate_points(each.gain)] for each in shown),
        left=3,
    )
    why = "its answers had stopped gaining" if result.stopped_by == "tolerance" else "its budget was used up"
    last = len(result.rounds)
    yield f"Self-play ended after round {last}, because {why}. The champion is the best answer that it found."
    yield f"The mix, for pool=: {short_path(result.mix_file)}\n"


def _show_front(result: TradeOffResult) -> Iterator[Any]:
    genes = list(result.front[0].genes) if len(result.front[0].genes) <= _MOST_GENES else []
    yield heading(f"The front, after {result.dropped} that were only lucky were dropped")
    yield table(
        ["file", *(f"{name} ({way} is better)" for name, way in result.objectives.items()), *genes],
        (
            [each.file.name, *(objective_text(name, each.value(name)) for name in result.objectives)]
            + [each.genes[gene] for gene in genes]
            for each in result.front
        ),
    )


def _show_sets(result: DiceResult) -> Iterator[Any]:
    found = "" if result.sets_measured == result.sets_possible else " found"
    yield heading(f"The best set{found} is {set_words(result.dice)}")
    yield f"{result.stated.line}, seed {result.seed}"
    yield table(SET_COLUMNS, map(set_cells, result.sets), left=2)
    pool = [each.name for each in result.opponents if each.role == "pool"]
    whom = pool[0] if len(pool) == 1 else "the whole pool"
    yield f"Win shares are exact, against {whom} over both seats. A farkle chance is that of a throw of the whole set."
    yield from result.sentences
    yield f"\n{result.description}"
    if len(result.opponents) > 1:  # one that is held out may have no exact share
        shares = (
            share_text(each.win_share) if each.exact_win_share is None else percent(each.exact_win_share, 3)
            for each in result.opponents
        )
        yield table(["against", "win share"], zip(map(_opponent, result.opponents), shares, strict=True))


def _show_champion(result: EvolveResult) -> Iterator[Any]:
    yield heading(f"The champion after {result.generations} generations")
    yield f"{result.stated.line}, seed {result.seed}\n"
    yield result.description
    if result.simplified:
        yield result.simplified.sentence
    rows = [(_opponent(each), each.win_share, each.exact_win_share) for each in result.opponents]
    whole = "the whole mix" if result.search == "self-play" else "the whole pool"
    rows.insert(
        sum(each.role == "pool" for each in result.opponents), (whole, result.win_share, result.exact_win_share)
    )
    if held_out := result.held_out:
        rows.append(("all held out", held_out.holdout_win_share, held_out.holdout_exact_win_share))
    width = 3 if any(exact is not None for _, _, exact in rows) else 2
    cells = ([name, share_text(share), percent(exact)][:width] for name, share, exact in rows)
    yield table(["against", "win share on fresh games (95% interval)", "exact"][:width], cells)
    if result.seating:
        yield MIXED_TABLES + (" One that is held out fills its table with copies.\n" if held_out else "\n")


def show(result: EvolveResult) -> Iterator[Any]:
    if isinstance(result, SelfPlayResult):
        lead, more = exploitability_sentences(result)
        yield from (heading(lead), f"{more}\n")
    yield from _show_sets(result) if isinstance(result, DiceResult) else _show_champion(result)
    yield from dice_lines(result.stated.as_json(), (each.as_json() for each in result.opponents))
    if result.richer and result.richer.gain.low > 0:
        yield _richer_line(result.richer)
    if result.widened:
        yield f"The search went past its bounds, as far as {' '.join(result.widened)}.\n"
    for each in result.bounds or ():
        yield Text(f"{bound_sentence(each)} To search there, move the bound with {each.setting}.\n", "yellow")
    if result.bounds is None and result.at_bounds:
        near = ", ".join(result.at_bounds)
        yield Text(f"Near an end of its range, so that a wider one may do better: {near}.\n", "yellow")
    if isinstance(result, SelfPlayResult):
        yield from _show_mix(result)
    if isinstance(result, TradeOffResult):
        yield from _show_front(result)
    if result.grade:
        yield from show_grade(result.grade)
    yield f"Champion: {short_path(result.champion)}"
    if result.swept is None:
        yield f"Run {result.run_id[:8]}: {short_path(result.output_dir)}"


def next_steps(result: EvolveResult, store: Sequence[str]) -> Iterator[list[str]]:
    yield ["ui", *store]
    record, champion = Record.read(result.output_dir), short_path(result.champion)
    out = "out=front" if result.search == "trade-off" else "out=champion.yaml"
    yield ["export", f"run={result.run_id[:8]}", out, *store]
    persona = [shell_word(f"persona={champion}"), *opponent_words(record), *game_words(record)]
    if result.search == "dice":
        yield ["card", *persona]
        return
    if isinstance(result, SelfPlayResult):
        pool = [shell_word(f"pool={short_path(result.mix_file)}")]
    else:
        pool = [shell_word(each) for each in own_words(record) if key_of(each).partition(".")[0] == "pool"]
    if any(map(is_number, result.genes.values())):
        yield ["explain", *persona, *pool]
    yield ["grade", *persona] if result.exact_win_share is not None else batch_words(record, champion)


COMMAND = Command(
    Settings,
    EvolveResult,
    check,
    evolve,
    show,
    save,
    next_steps,
    file_groups=FILE_GROUPS,
    implied_options=implied_options,
    effects=Effects(idle_settings, always=["custom.lead_divisor"]),  # the classic genome takes it
    figures=["evolve.plots.searches"],
)
