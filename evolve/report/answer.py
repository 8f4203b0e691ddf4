"""The report's question, and its answer in two or three sentences."""

from typing import Any

import pandas as pd

from evolve.analysis.equilibrium import TIE, equilibrium_sentences
from evolve.analysis.transfer import transfer_sentence
from evolve.evolution.dice.words import mean_turn_sentence
from evolve.output.terminal import percent
from evolve.report.follow_up import FollowUp
from evolve.report.study import AGAINST, EXACT, HELD_OUT, IMPORTANCE, METRIC, SHARE, Study
from evolve.report.words import capital, counted, key_words, listed, share_text

REAL, TIED, OPEN = "yes", "no, they tie", "too close to call"
_MOST_PLACES = 6


def question(study: Study) -> str:
    keys = list(map(key_words, study.keys))
    if study.is_of_dice:
        return f"Which dice are best{', for each ' + listed(keys) if keys else ''}?"
    if study.command == "evolve" and not keys:
        return "How well does the evolved champion play?"
    if study.command in ("evolve", "tournament", "compare", "match"):
        where = " at which target score" if study.keys[:1] == ["rules.target"] else ""
        others = keys[bool(where) :]
        return f"Which persona wins{where}{', for each ' + listed(others) if others else ''}?"
    if study.command == "explain":
        return f"Which genes matter{', for each ' + listed(keys) if keys else ''}?"
    opening = "Which rules are best" if study.command == "balance" else "Who wins the duel"
    return f"{opening}{', for each ' + listed(keys) if keys else ''}?"


def winners(study: Study) -> pd.DataFrame:
    """Return, by setting, the `best` and the `second` player, their shares as text, and whether the lead is `real`."""
    rows = {}
    for setting, points in study.of(SHARE).groupby("setting", sort=False):
        best, second = (points.sort_values("value", ascending=False, kind="stable").to_dict("records") * 2)[:2]
        is_real = best["low"] > second["high"] + TIE
        if study.command == "compare" and best["seeds"] == 1:  # its paired intervals tell more
            pairs = study.result(setting)["differences"]
            is_real = any(each["distinct"] and {each["a"], each["b"]} == {best["of"], second["of"]} for each in pairs)
        is_exact = all(each["low"] == each["high"] for each in (best, second))
        row = {"value": best["value"], "exact": is_exact, "real": REAL if is_real else TIED if is_exact else OPEN}
        for key, each in (("best", best), ("second", second)):
            row |= {key: each["of"], f"{key}_share": share_text(each["value"], each["low"], each["high"])}
        rows[setting] = row
    return pd.DataFrame.from_dict(rows, "index")


def _span(values: pd.Series) -> str:
    low, high = percent(values.min(), 1), percent(values.max(), 1)
    return low if low == high else f"{low} to {high}"


def _where(study: Study, settings: pd.Index) -> str:
    if not study.keys:
        return ""
    opening, key = "at" if study.numeric else "for", key_words(study.keys[0])
    if len(settings) == len(study.order):
        return f" {opening} every {key}" if len(study.keys) == 1 else f" in all {len(settings)} settings"
    if len(study.keys) == 1 and len(settings) <= _MOST_PLACES:
        return f" {opening} {key} {listed(study.settings.loc[settings, study.keys[0]])}"
    return f" in {len(settings)} of {len(study.order)} settings"


def _players(study: Study, found: FollowUp) -> list[str]:
    table = winners(study)
    names = table["best"].where(table["real"] != TIED, table["best"] + ", tied with " + table["second"] + ",")
    leaders = sorted(table.groupby(names, sort=False), key=lambda each: -len(each[1]))
    verb = "leads" if (table["real"] == OPEN).any() else "wins"
    wins = [
        f"{name} {verb}{_where(study, own.index)}, with a win share of {_span(own['value'])}" for name, own in leaders
    ]
    said = ["; ".join(wins[:3]) + f"; {len(wins) - 3} more win elsewhere" * (len(wins) > 3) + "."]
    second = table["second"].iloc[0] if table["second"].nunique() == 1 else "the runner-up"
    if len(unsure := table.index[table["real"] == OPEN]):
        said.append(f"The lead over {second} is too close to call{_where(study, unsure)}.")
    elif table["exact"].all():
        said.append("These shares are exact, so no part of a lead is chance.")
    else:
        said.append(f"The lead over {second} is beyond sampling error{_where(study, table.index)}.")
    if found.transfer:
        said.append(transfer_sentence(pd.concat(found.transfer.values())))
    elif study.command == "tournament" and all("cycles" in study.result(each) for each in study.order):
        results = list(map(study.result, study.order))
        used = dict.fromkeys(name for each in results for name, weight in each["equilibrium"].items() if weight)
        first, exact = results[0], results[0]["method"] == "exact"
        alone = equilibrium_sentences(first["equilibrium"], first["cycles"], exact)[0]
        several = f"The equilibrium, a mix of players that nobody beats, uses only {listed(used)}."
        said.append(alone if len(results) == 1 or (len(used) == 1 and exact) else several)
    return said


def _ends(study: Study, shares: pd.Series) -> str:
    """Say from where to where a share by setting goes."""
    if len(shares) == 1 or percent(shares.min(), 1) == percent(shares.max(), 1):
        return percent(shares.max(), 1)
    low, high = shares.idxmin(), shares.idxmax()
    return f"from {percent(shares[low], 1)} ({study.place(low)}) to {percent(shares[high], 1)} ({study.place(high)})"


def _style(result: dict[str, Any]) -> str:
    first = result["description"].partition("\n")[0].partition(". ")[0].rstrip(".")
    return str(first[3:] if first.startswith("It ") else f"plays like this: {first[0].lower()}{first[1:]}")


def _champions(study: Study) -> list[str]:
    """A share against a run's own mix is no strength, so self-play is not ranked with the other runs."""
    mixes = [each.id for each in study.records if "mix" in study.result(each.id)]
    if not mixes:
        return _against_pools(study, mixes)
    found = _span(pd.Series([study.result(each)["exploitability"] + 0.5 for each in mixes]))
    said = f"Self-play ends with a mix against which the best answer found wins {found}."
    if len(mixes) < len(study.records):
        return [*_against_pools(study, mixes)[:2], said]
    return [said, f"{'That' if len(mixes) == 1 else 'One'} champion {_style(study.result(mixes[0]))}."]


def _against_pools(study: Study, left_out: list[str]) -> list[str]:
    shares = study.of(EXACT).set_index("setting")["value"].combine_first(study.of(SHARE).set_index("setting")["value"])
    shares, one, pool = shares[~shares.index.isin(left_out)], len(study.records) == 1, study.of(AGAINST)
    even = pd.Series({each: study.result(each).get("even_share", 0.5) for each in study.order})
    best = (shares / even).idxmax()
    pool, style = pool[~pool["of"].str.endswith(HELD_OUT)], _style(study.result(study.best_runs()[best]))
    subject = "The furthest above its even share" if even.nunique() > 1 else "The strongest"
    subject = "It" if one else f"{subject}{f' ({study.place(best)})' * bool(study.keys)}"
    toughest = pool.groupby("of")["value"].mean().idxmin()
    own = pool[pool["of"] == toughest]
    if (own["high"] < own["setting"].map(even)).all():
        last = f"{toughest} still beats {'it' if one else 'them'}{_where(study, pd.Index(own['setting']))}"
        last = f"The opponent {last}, leaving {'it' if one else 'them'} {_span(own['value'])}."
    else:
        last = f"The toughest opponent is {toughest}, against which the win share is {_span(own['value'])}."
    opening = "The evolved champion wins" if one else "The evolved champions win"
    evens = f", where an even share is {_span(even)}" * (study.even_shares != [0.5])
    return [f"{opening} {_ends(study, shares)} against the pool{evens}.", f"{subject} {style}.", last]


def _sets(study: Study) -> list[str]:
    best = study.runs.loc[study.best_runs()].set_index("setting")
    groups = sorted(best.groupby("dice", sort=False), key=lambda each: -len(each[1]))
    parts = [f"{dice}{_where(study, own.index)}, with a win share of {_span(own['win_share'])}" for dice, own in groups]
    said = f"The best set is {'; '.join(parts[:3])}" + f"; {len(parts) - 3} more are best elsewhere" * (len(parts) > 3)
    if len(best) == 1:
        return [f"{said}.", mean_turn_sentence(study.result(study.best_runs().iloc[0]))]
    others = best.index[best["best_mean_turn_set.rank"] > 1]
    which = f"is not the best set{_where(study, others)}" if len(others) else "is always the best set"
    return [f"{said}.", f"The set with the best mean turn that was found {which}."]


def _genes(study: Study) -> list[str]:
    if len(study.records) == 1:
        result = study.result(study.order[0])
        first = f"{result['persona']} wins {percent(result['win_share'], 1)} against the pool."
        return [first, result["sentences"][0], result["sentences"][-2]]
    importance = study.of(IMPORTANCE)
    top = importance.loc[importance.groupby("setting", sort=False)["value"].idxmax()]
    parts = [
        f"{name} matters most{_where(study, pd.Index(own['setting']))}" for name, own in top.groupby("of", sort=False)
    ]
    shares = study.of(SHARE).set_index("setting")["value"]
    return ["; ".join(parts) + ".", f"The persona wins {_ends(study, shares)} against the pool."]


def _others(study: Study) -> list[str]:
    if study.command == "balance":
        verdicts = [(study.place(each), study.result(each)["verdict"].partition("\n")[0]) for each in study.order[:3]]
        return [f"With {place}: {verdict}" if place else verdict for place, verdict in verdicts]
    metrics = study.of(METRIC).set_index("setting")
    shares = {side: metrics.loc[metrics["of"] == f"{side}_win", "value"] for side in ("white", "black")}
    said = [f"{capital(side)} wins {_ends(study, own)} of the games." for side, own in shares.items() if len(own)]
    return said or [f"This report holds {counted(len(study.records), 'run')} of {study.command}."]


def answer(study: Study, found: FollowUp) -> str:
    if study.is_of_dice:
        return " ".join(_sets(study))
    if study.command in ("match", "tournament", "compare"):
        return " ".join(filter(None, _players(study, found)))
    return " ".join({"evolve": _champions, "explain": _genes}.get(study.command, _others)(study))
