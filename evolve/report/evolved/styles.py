"""Whether a swept setting changes the best style, and the simplest persona that plays as well as a champion."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.errors import UserError
from engine.statistics import Estimate
from evolve.analysis.comparison import Comparison
from evolve.evolution.explaining import TOLERANCE, TRIES, subject_of
from evolve.evolution.results import EvolveResult
from evolve.files.persona_file import Player
from evolve.files.write import write_text
from evolve.report.evolved.champions import Champions
from evolve.report.follow_up import FollowUp
from evolve.report.parts import Section
from evolve.report.sentences import MOST_PARTS
from evolve.report.study import Study
from evolve.report.tables import by_setting
from evolve.report.words import key_words, keys_under, placed
from evolve.stats.differences import share_points

STYLE_FILE = "style.yaml"
_GAME = {"rules", "endgame", "turn_limit", "game", "deck", "pool", "personas", "p1_dice", "p2_dice", "dice_file"}


def game_keys(study: Study[EvolveResult]) -> list[str]:
    """The swept settings that change the game or the opponents, so that shares do not compare."""
    return keys_under(study.keys, _GAME)


def is_plain(study: Study[EvolveResult], run: str) -> bool:
    """Whether its champion evolved for the mean share against a given pool, by which styles are compared here."""
    return study.results[run].search == "pool" and study.record(run).settings["objective"] == "mean"


class Simplest(NamedTuple):
    player: Player[Any]
    description: str
    loss: float  # its greatest


def _simplest(champions: Champions, run: str, best: Mapping[str, float | None]) -> Simplest | None:
    """Simplify a champion while it stays within the tolerance of each setting's `best` share, or else of its own."""
    champion, pools = champions.champion(run), [champions.against(setting) for setting in best]
    try:
        subject = subject_of(champion, {}, pools[0].game)
        champions.afford(((setting, TRIES * len(subject.own)) for setting in best), is_counted=False)
    except UserError:
        return None
    if not subject.genome.can_widen:  # another game's genes are not ours to round
        return None
    goals = [goal or pool.shares([champion])[0].value for pool, goal in zip(pools, best.values(), strict=True)]
    champions.session.progress("Simplifying the champions", None)
    player, loss = subject.simplest(pools, goals, may_gain=None not in best.values())
    return Simplest(player, pools[0].game.describe(player), loss)


def _behind(result: Comparison) -> list[Estimate]:
    """How far each player is behind the best. The ends are the greatest of those of its differences."""
    gaps = {name: [(0.0, 0.0, 0.0)] for name in result.shares}
    for pair in result.differences:
        gaps[pair.b].append((pair.difference, pair.low, pair.high))
        gaps[pair.a].append((-pair.difference, -pair.high, -pair.low))
    return [Estimate(*np.max(own, axis=0).tolist()) for own in gaps.values()]


def _verdict(champions: Champions, met: Mapping[str, Comparison], file: Path | None) -> str:
    """`met` has all the champions of some settings under each of those."""
    study, key, settings = champions.study, key_words(champions.study.keys[0]), list(met)
    runs, behind = study.runs_of(met).index, np.array([_behind(each) for each in met.values()])[:, :, :3]
    value, low, high = behind.max(axis=0).T  # by champion, wherever it does worst
    if high.min() <= TOLERANCE:
        run, best = runs[high.argmin()], {setting: max(each.shares.values()) for setting, each in met.items()}
        own = Simplest(champions.champion(run), study.results[run].description, high.min())
        style = (champions.exact and _simplest(champions, run, best)) or own
        if file:
            write_text(file, champions.against(settings[0]).game.player_text(style.player))
        within = f"is within {share_points(style.loss)} points of" if style.loss > 0 else "does as well as"
        return (
            f"among the champions found, the {key} does not change the best style: one player {within} the best "
            f"champion for every {key}. {style.description.splitlines()[0]}"
        )
    if low.min() <= TOLERANCE:
        room = f"the games leave room for a loss of up to {share_points(high.min())} points"
        return f"it is not settled whether the {key} changes the best style: for one champion everywhere, {room}."
    closest = int(value.argmin())
    home, away = study.place(runs[closest], stop=1), study.place(settings[behind[:, closest, 0].argmax()], stop=1)
    loss = share_points(value[closest])
    loss += "" if champions.exact else f" ({100 * low[closest]:.2f} to {100 * high[closest]:.2f})"
    noise = " With one seed, that may be chance in the search." if study.seeds == 1 else ""
    return (
        f"among the champions found, the {key} changes the best style. The champion that loses least elsewhere "
        f"evolved for {home}, and with {away} it is {loss} points behind the best.{noise}"
    )


def style_changes(champions: Champions, met: Mapping[str, Mapping[str, Comparison]], folder: Path) -> FollowUp:
    said = []
    for place, own in list(met.items())[:MOST_PARTS]:
        verdict = _verdict(champions, own, None if place else folder / STYLE_FILE)
        said.append(placed(place, verdict))
    return FollowUp(answer=said)


def styles(champions: Champions, most: int) -> FollowUp:
    """Describe the best champion of each setting. At `most` this many are simplified."""
    study, best = champions.study, champions.study.best_runs()
    given = [run for run in best if study.results[run].search != "self-play"]
    named = str(study.strengths[given or list(best)].idxmax())
    found = dict[str, Simplest]()
    for run in [each for each in dict.fromkeys([named, *best]) if is_plain(study, each)][:most]:
        try:
            if simple := _simplest(champions, run, {study.runs.at[run, "setting"]: None}):
                found[run] = simple
        except UserError:
            continue  # its game needs a Python class, or it banks too seldom for exact odds
    texts = best.map(lambda run: found[run].description if run in found else study.results[run].description)
    cells, text = texts.to_frame("how it plays"), ""
    if found:
        cells["points lost by simplifying"] = best.map({run: f"{100 * x.loss:z.2f}" for run, x in found.items()})
        text = "A champion is described by the simplest persona that was found to play as well: genes that make no "
        text += "difference are dropped, and the others rounded, while its share against the pool moves by less than "
        text += f"{100 * TOLERANCE:g} points{'' if champions.exact else ' as measured'}."
    caption = f"The champion{' of the best seed' if study.seeds > 1 else ''}{study.by}."
    section = Section("How the champions play", text, [by_setting(study, "champions", caption, cells)])
    place = f" ({place})" if (place := study.run_place(named)) else ""
    how = f"How the champion{place} plays{', simplified' if named in found else ''}"
    remarks = [] if game_keys(study) else [f"{how}: {texts[study.runs.at[named, 'setting']]}"]
    return FollowUp([section], remarks=remarks)
