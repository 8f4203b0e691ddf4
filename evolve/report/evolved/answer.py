"""The question of a study of `evolve`, and its answer in a few sentences."""

from collections.abc import Mapping

import pandas as pd

from evolve.evolution.results import DiceResult, EvolveResult, SelfPlayResult
from evolve.evolution.words import exploitability_sentences, exploitability_text, mean_turn_sentence
from evolve.files.names import set_words
from evolve.output.words import listed
from evolve.report import winners
from evolve.report.evolved.algorithms import search_keys
from evolve.report.evolved.styles import game_keys
from evolve.report.follow_up import FollowUp
from evolve.report.sentences import ends, leaders, span, where
from evolve.report.study import EXACT, SHARE, Study
from evolve.report.words import key_words
from evolve.search.zero_sum import TIE


def question(study: Study[EvolveResult]) -> str:
    if study.are_all(DiceResult):
        return study.question("Which dice are best")
    if keys := search_keys(study):
        others = [key_words(key) for key in study.keys if key not in keys]
        each = f", for each {listed(others)}" if others else ""
        return f"Which {listed(map(key_words, keys))} finds the strongest champion{each}?"
    return winners.question(study) if study.keys else "How well does the evolved champion play?"


def _named(study: Study[EvolveResult], run: str) -> str:
    return f" ({place})" if (place := study.run_place(run)) else ""


def _self_play(study: Study[EvolveResult], mixes: Mapping[str, SelfPlayResult]) -> list[str]:
    strengths = study.strengths[list(mixes)]
    best, worst = str(strengths.idxmax()), str(strengths.idxmin())
    said = " ".join(exploitability_sentences(mixes[best]))
    if len(mixes) == 1:
        return [said]
    if game_keys(study):
        own = [f"{exploitability_text(mixes[run])} points{_named(study, run)}" for run in (best, worst)]
        return [f"Over {len(mixes)} runs of self-play, exploitability goes from {own[0]} to {own[1]}."]
    lowest = f"Of {len(mixes)} runs of self-play, take the one with the lowest figure{_named(study, best)}."
    return [f"{lowest} {said} The highest figure is {exploitability_text(mixes[worst])} points."]


def _opponents(study: Study[EvolveResult], runs: list[str]) -> str:
    """Name an opponent only for what holds in every run: exactly, or else beyond sampling error."""
    found = [
        (run, each.name, study.even_share(run), *(each.win_share[:3] if exact is None else (exact, exact, exact)))
        for run in runs
        for each in study.results[run].opponents
        for exact in [each.exact_win_share]
        if each.role == "pool"
    ]
    rows = pd.DataFrame(found, columns=["run", "name", "even", "share", "low", "high"])
    name, them = rows.groupby("name")["share"].mean().idxmin(), "it" if len(runs) == 1 else "them"
    own, others = rows[rows["name"] == name].set_index("run"), rows[rows["name"] != name]
    if len(own) == len(runs) and (own["high"] < own["even"] - TIE).all():
        return f"The opponent {name} still beats {them}, leaving {them} {span(own['share'])}."
    next_lowest = others.groupby("run")["low"].min().reindex(own.index, fill_value=1.0)
    if len(own) == len(runs) and (own["high"] < next_lowest - TIE).all():
        return f"The toughest opponent is {name}, against which the win share is {span(own['share'])}."
    return f"The lowest win share measured against one opponent is {span(rows.groupby('run')['share'].min())}."


def _against_pools(study: Study[EvolveResult], runs: list[str]) -> list[str]:
    shares = pd.concat([study.of(EXACT), study.of(SHARE)]).drop_duplicates("setting")
    shares, best = shares[shares["setting"].isin(runs)], str(study.strengths[runs].idxmax())
    figure = "measured" if any(study.results[run].exact_win_share is None for run in runs) else "exact"
    opening = "The evolved champion wins" if len(runs) == 1 else "The evolved champions win"
    evens = "" if study.even_shares == [0.5] else f", where an even share is {span(study.even_shares)}"
    said = f"{opening} {ends(study, shares)} against the pool{evens}."
    if len(study.records) == 1:
        return [said, _opponents(study, runs)]
    if keys := game_keys(study):
        unlike = f"Shares do not compare from one {listed(map(key_words, keys))} to another."
        return [said, unlike, _opponents(study, runs)]
    highest = f"The one with the highest {figure} share{_named(study, best)} wins {span([study.strengths[best]])}."
    return [said, highest, _opponents(study, runs)]


def _sets(study: Study[EvolveResult]) -> list[str]:
    results = study.of_kind(DiceResult)
    best = {setting: results[run] for setting, run in study.best_runs().items()}
    shares = pd.Series({setting: each.win_share.value for setting, each in best.items()})
    found = "" if all(each.sets_measured == each.sets_possible for each in best.values()) else " found"
    said = f"The best set{found} is {leaders(study, [set_words(each.dice) for each in best.values()], shares)}"
    if len(best) == 1:
        return [said, mean_turn_sentence(*best.values())]
    others = [setting for setting, each in best.items() if each.best_mean_turn_set.rank > 1]
    which = f"is not the best set{where(study, others)}" if others else f"is always the best set{found}"
    return [said, f"The set with the best mean turn that was found {which}."]


def answer(study: Study[EvolveResult], found: FollowUp) -> list[str]:
    """A share against a run's own mix is no strength, so self-play is not ranked with the other runs."""
    if study.are_all(DiceResult):
        return _sets(study)
    mixes = study.of_kind(SelfPlayResult)
    others = [run for run in study.results if run not in mixes]
    if mixes and others:
        return [*_against_pools(study, others)[:2], _self_play(study, mixes)[0]]
    return _self_play(study, mixes) if mixes else _against_pools(study, others)
