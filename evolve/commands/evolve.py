"""`farkle evolve`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from evolve.analysis.exploitability import exploitability_sentences
from evolve.analysis.grade import Grade, show_grade
from evolve.evolution.bounds import LIFT, bound_sentence
from evolve.evolution.evolving import evolve as run
from evolve.evolution.objectives import objective_text
from evolve.evolution.settings import Settings, check, implied_options
from evolve.files.dice_lists import set_words
from evolve.files.write import shell_word, short_path
from evolve.games.ranges import is_number
from evolve.games.registry import FILE_GROUPS
from evolve.games.words import batch_words, game_line, game_words, opponent_words
from evolve.launch.command import Command
from evolve.output.terminal import heading, percent, table, with_interval
from evolve.runs.record import Record
from evolve.runs.repeating import own_words
from evolve.runs.results import Fields
from evolve.settings.dice import dice_lines
from evolve.settings.overrides import key_of
from evolve.stats.differences import points, points_text

_MOST_ROUNDS, _MOST_GENES = 20, 4


def _richer_line(richer: Fields) -> str:
    share = f"{percent(richer['win_share'])} against this pool"
    if richer["gain_low"] > 0:
        more = f"{points(richer['gain'])} points more"
        return f"A richer genome does better: the built-in persona of genome={richer['genome']} wins {share}, {more}.\n"
    return f"The built-in persona of the richer genome={richer['genome']}, which evolved elsewhere, wins {share}.\n"


def _show_mix(result: Fields) -> Iterator[Any]:
    rounds = result["rounds"]
    yield table(
        ["round", "against the mix", "the answer", "gains (points)"],
        ([each["round"], each["mix"], each["answer"], points_text(each, "gain")] for each in rounds[-_MOST_ROUNDS:]),
        left=3,
    )
    why = "its answers had stopped gaining" if result["stopped_by"] == "tolerance" else "its budget was used up"
    yield f"Self-play ended after round {len(rounds)}, because {why}. The champion is the best answer that it found."
    yield f"The mix, for pool=: {short_path(Path(result['mix_file']))}\n"


def _show_front(result: Fields) -> Iterator[Any]:
    names = list(result["objectives"])
    genes = list(result["front"][0]["genes"]) if len(result["front"][0]["genes"]) <= _MOST_GENES else []
    yield heading(f"The front, after {result['dropped']} that were only lucky were dropped")
    yield table(
        ["file", *(f"{name} ({way} is better)" for name, way in result["objectives"].items()), *genes],
        (
            [Path(each["file"]).name, *(objective_text(name, each[name]) for name in names)]
            + [each["genes"][gene] for gene in genes]
            for each in result["front"]
        ),
    )


def _show_sets(result: Fields) -> Iterator[Any]:
    from evolve.evolution.dice.words import COLUMNS, opponent_cells, set_cells

    found = "" if result["sets_measured"] == result["sets_possible"] else " found"
    yield heading(f"The best set{found} is {set_words(result['dice'])}")
    yield f"{game_line(result)}, seed {result['seed']}"
    yield table(COLUMNS, map(set_cells, result["sets"]), left=2)
    pool = [each["name"] for each in result["opponents"] if each["role"] == "pool"]
    whom = pool[0] if len(pool) == 1 else "the whole pool"
    yield f"Win shares are exact, against {whom} over both seats. A farkle chance is that of a throw of the whole set."
    yield from result["sentences"]
    yield f"\n{result['description']}"
    if len(result["opponents"]) > 1:
        yield table(["against", "win share"], map(opponent_cells, result["opponents"]))


def _show_champion(result: Fields) -> Iterator[Any]:
    yield heading(f"The champion after {result['generations']} generations")
    yield f"{game_line(result)}, seed {result['seed']}\n"
    yield result["description"]
    rows = []
    for role, prefix, total in (
        ("pool", "", "the whole mix" if "mix" in result else "the whole pool"),
        ("holdout", "holdout_", "all held out"),
    ):
        for each in (each for each in result["opponents"] if each["role"] == role):
            name = each["name"] + (" (held out)" if prefix else "")
            rows.append([name, with_interval(each, "win_share"), percent(each["exact_win_share"])])
        if f"{prefix}win_share" in result:
            rows.append(
                [total, with_interval(result, f"{prefix}win_share"), percent(result[f"{prefix}exact_win_share"])]
            )
    yield table(["against", "win share on fresh games (95% interval)", "exact"], rows)


def show(result: Fields) -> Iterator[Any]:
    if "mix" in result:
        lead, more = exploitability_sentences(result)
        yield from (heading(lead), f"{more}\n")
    yield from _show_sets(result) if "sets" in result else _show_champion(result)
    yield from dice_lines(result, result["opponents"])
    if result.get("richer"):
        yield _richer_line(result["richer"])
    if result.get("widened"):
        yield f"The search went past its bounds, as far as {' '.join(result['widened'])}.\n"
    for each in result.get("bounds", ()):
        yield Text(f"{bound_sentence(each)} {LIFT.format(**each)}\n", "yellow")
    if "bounds" not in result and result.get("at_bounds"):
        near = ", ".join(result["at_bounds"])
        yield Text(f"Near an end of its range, so that a wider one may do better: {near}.\n", "yellow")
    yield from _show_mix(result) if "mix" in result else ()
    yield from _show_front(result) if "front" in result else ()
    if result["grade"]:
        yield from show_grade(Grade.from_json(result["grade"]))
    yield f"Champion: {short_path(Path(result['champion']))}"
    if "swept" not in result:
        yield f"Run {result['run_id'][:8]}: {short_path(Path(result['output_dir']))}"


def next_steps(result: Fields, store: Sequence[str]) -> Iterator[list[str]]:
    yield ["ui", *store]
    record, champion = Record.read(Path(result["output_dir"])), short_path(Path(result["champion"]))
    yield ["export", f"run={result['run_id'][:8]}", "out=front" if "front" in result else "out=champion.yaml", *store]
    persona = [shell_word(f"persona={champion}"), *opponent_words(record), *game_words(record)]
    own_pool = [shell_word(each) for each in own_words(record) if key_of(each).partition(".")[0] == "pool"]
    pool = [shell_word(f"pool={short_path(Path(result['mix_file']))}")] if "mix" in result else own_pool
    if "sets" in result:
        yield ["card", *persona]
        return
    if any(map(is_number, result["genes"].values())):
        yield ["explain", *persona, *pool]
    yield ["grade", *persona] if result["exact_win_share"] is not None else batch_words(record, champion)


COMMAND = Command(
    Settings, Fields, check, run, show, implied_options=implied_options, file_groups=FILE_GROUPS, next_steps=next_steps
)
