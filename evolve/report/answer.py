"""The report's question, and its answer in two or three sentences."""

from typing import Any

import pandas as pd

from evolve.analysis.comparison import Comparison
from evolve.analysis.exploitability import exploitability_sentences, exploitability_text
from evolve.analysis.tournament import Tournament
from evolve.analysis.transfer import transfer_sentence
from evolve.evolution.dice.words import mean_turn_sentence
from evolve.output.terminal import percent
from evolve.output.words import listed
from evolve.report.follow_up import FollowUp
from evolve.report.study import EXACT, METRIC, SHARE, Study
from evolve.report.words import capital, counted, key_words, share_text
from evolve.stats.differences import rivals
from evolve.stats.equilibrium import TIE
from evolve.stats.profiles import Profiles

REAL, TIED, OPEN, ALONE = "yes", "no, they tie", "too close to call", "no other took part"
_MOST_PLACES, _MOST_PARTS = 6, 3
Row = dict[str, Any]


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


def _rivals(study: Study, setting: str, best: Row, others: list[Row]) -> list[str]:
    """Return those of the others who are not surely behind the best."""
    result, level = study.result(setting), list[str]()
    if best["seeds"] == 1 and study.command == "compare":  # its paired intervals tell more
        return rivals(best["of"], Comparison.from_json(result).differences)
    if best["seeds"] == 1 and study.command == "tournament":
        level = [each["name"] for each in result["standings"] if each["rank"] == 1]
    return [each["of"] for each in others if each["of"] in level or best["low"] <= each["high"] + TIE]


def winners(study: Study) -> pd.DataFrame:
    """Return, by setting, the `best` and `second` player, the best's `rivals`, and whether its lead is `real`."""
    rows = {}
    for setting, points in study.of(SHARE).groupby("setting", sort=False):
        best, *others = players = points.sort_values("value", ascending=False, kind="stable").to_dict("records")
        level, is_exact = _rivals(study, setting, best, others), all(each["low"] == each["high"] for each in players)
        real = ALONE if not others else REAL if not level else TIED if is_exact else OPEN
        row = {"value": best["value"], "exact": is_exact, "real": real, "rivals": level}
        for key, each in zip(("best", "second"), players, strict=False):
            row |= {key: each["of"], f"{key}_share": share_text(each["value"], each["low"], each["high"])}
        rows[setting] = {"second": None, "second_share": None} | row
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


def _few(parts: list[str], rest: str) -> str:
    more = [f"{len(parts) - _MOST_PARTS} more {rest}"] if len(parts) > _MOST_PARTS else []
    return "; ".join([*parts[:_MOST_PARTS], *more]) + "."


def coverage(study: Study, found: FollowUp) -> str:
    """Say so if the transfer matrices are not those of the whole study."""
    done, groups = len(found.transfer), len(study.groups())
    return f"This covers {done} of the {groups} combinations of the other settings." if 0 < done < groups else ""


def _equilibrium(study: Study) -> str:
    results = [study.result(each.id) for each in study.records]
    if not all("cycles" in each for each in results):
        return ""
    if len(said := {Tournament.from_json(each).equilibrium_sentences[0] for each in results}) == 1:
        return said.pop()
    used = listed(dict.fromkeys(name for each in results for name, weight in each["equilibrium"].items() if weight))
    if all(each["method"] == "exact" for each in results):
        return f"The equilibrium, a mix of players that nobody beats, uses only {used}."
    return f"The measured shares give equilibria of {used}, but other games may give others."


def _over_all_seats(study: Study) -> list[str]:
    rows = study.over_all_seats().sort_values("value", ascending=False, kind="stable")
    parts = [f"{name} wins {_ends(study, own)}" for name, own in rows.groupby("of", sort=False)]
    return [f"Over all seats, {_few(parts, 'players measured lower')}"] if parts else []


def _players(study: Study, found: FollowUp) -> list[str]:
    table = winners(study)
    names = [
        f"{name}, tied with {listed(level, _MOST_PLACES)}," if real == TIED else name
        for name, level, real in table[["best", "rivals", "real"]].to_numpy()
    ]
    leaders = sorted(table.groupby(pd.Series(names, table.index), sort=False), key=lambda each: -len(each[1]))
    verb = "wins" if table["real"].isin([REAL, TIED]).all() else "leads"
    wins = [
        f"{name} {verb}{_where(study, own.index)}, with a win share of {_span(own['value'])}" for name, own in leaders
    ]
    said = [_few(wins, "lead elsewhere")]
    if len(unsure := table[table["real"] == OPEN]):
        level = {frozenset([best, *others]) for best, others in unsure[["best", "rivals"]].to_numpy()}
        who = f" between {listed(sorted(level.pop()), _MOST_PLACES)}" if len(level) == 1 else ""
        said.append(f"First place is too close to call{who}{_where(study, unsure.index)}.")
    elif table["exact"].all():
        said.append("These shares are exact, so no part of a lead is chance.")
    elif len(sure := table.index[table["real"] == REAL]):
        said.append(f"The lead over every other player is beyond sampling error{_where(study, sure)}.")
    if study.command == "match" and (fixed := study.runs["seats"].eq("fixed")).any():
        seats = "When the first player starts every game" if fixed.all() else "With the seats of each run"
        said = [*_over_all_seats(study), f"{seats}, {said[0]}", *said[1:]]
    if found.transfer:
        said.append(transfer_sentence(found.transfer))
    elif study.command == "tournament":
        said.append(_equilibrium(study))
    return said


def _ends(study: Study, shares: pd.DataFrame) -> str:
    """Say from where to where the rows of the summary go."""

    def text(row: pd.Series, place: str) -> str:
        is_sampled = row["low"] < row["high"] and row["quantity"] != EXACT
        interval = f"95% interval {100 * row['low']:.1f}–{100 * row['high']:.1f}" if is_sampled else ""
        facts = "; ".join(filter(None, [place, interval]))
        return percent(row["value"], 1) + (f" ({facts})" if facts else "")

    low, high = (shares.sort_values("value", kind="stable").iloc[end] for end in (0, -1))
    mean = "on average " if shares["seeds"].max() > 1 else ""
    if percent(low["value"], 1) == percent(high["value"], 1):
        return mean + text(high, "")
    return f"{mean}from {text(low, study.place(low['setting']))} to {text(high, study.place(high['setting']))}"


def _style(result: dict[str, Any]) -> str:
    first = result["description"].partition("\n")[0].partition(". ")[0].rstrip(".")
    return str(first[3:] if first.startswith("It ") else f"plays like this: {first[0].lower()}{first[1:]}")


def _named(study: Study, run_id: str) -> str:
    return f" ({place})" if (place := study.run_place(run_id)) else ""


def _self_play(study: Study, mixes: list[str]) -> list[str]:
    best = str(study.strengths[mixes].idxmax())
    result = study.result(best)
    if len(mixes) == 1:
        return [" ".join(exploitability_sentences(result)), f"That champion {_style(result)}."]
    lowest = f"Of {len(mixes)} runs of self-play, take the one with the lowest figure{_named(study, best)}."
    highest = exploitability_text(study.result(str(study.strengths[mixes].idxmin())))
    return [" ".join([lowest, *exploitability_sentences(result), f"The highest figure is {highest} points."])]


def _champions(study: Study) -> list[str]:
    """A share against a run's own mix is no strength, so self-play is not ranked with the other runs."""
    mixes = [each.id for each in study.records if "mix" in study.result(each.id)]
    others = [each.id for each in study.records if each.id not in mixes]
    if mixes and others:
        return [*_against_pools(study, others)[:2], _self_play(study, mixes)[0]]
    return _self_play(study, mixes) if mixes else _against_pools(study, others)


def _opponents(study: Study, runs: list[str]) -> str:
    """Name an opponent only for what holds in every run: exactly, or else beyond sampling error."""
    rows = pd.DataFrame(
        row | {"run": run, "even": study.result(run).get("even_share", 0.5)}
        for run in runs
        for row in study.result(run)["opponents"]
        if row["role"] == "pool"
    )
    for end in ("", "_low", "_high"):
        rows[f"share{end}"] = rows["exact_win_share"].astype(float).fillna(rows[f"win_share{end}"])
    name, them = rows.groupby("name")["share"].mean().idxmin(), "it" if len(runs) == 1 else "them"
    own, others = rows[rows["name"] == name].set_index("run"), rows[rows["name"] != name]
    if len(own) == len(runs) and (own["share_high"] < own["even"] - TIE).all():
        return f"The opponent {name} still beats {them}, leaving {them} {_span(own['share'])}."
    next_lowest = others.groupby("run")["share_low"].min().reindex(own.index, fill_value=1.0)
    if len(own) == len(runs) and (own["share_high"] < next_lowest - TIE).all():
        return f"The toughest opponent is {name}, against which the win share is {_span(own['share'])}."
    return f"The lowest win share measured against one opponent is {_span(rows.groupby('run')['share'].min())}."


def _against_pools(study: Study, runs: list[str]) -> list[str]:
    shares = pd.concat([study.of(EXACT), study.of(SHARE)]).drop_duplicates("setting")
    shares, best = shares[shares["setting"].isin(runs)], str(study.strengths[runs].idxmax())
    figure = "exact" if study.runs.loc[runs, "exact_win_share"].notna().all() else "measured"
    subject = "It" if len(study.records) == 1 else f"The one with the highest {figure} share{_named(study, best)}"
    opening = "The evolved champion wins" if len(runs) == 1 else "The evolved champions win"
    evens = "" if study.even_shares == [0.5] else f", where an even share is {_span(pd.Series(study.even_shares))}"
    said = f"{opening} {_ends(study, shares)} against the pool{evens}."
    return [said, f"{subject} {_style(study.result(best))}.", _opponents(study, runs)]


def _sets(study: Study) -> list[str]:
    best = study.runs.loc[study.best_runs()].set_index("setting")
    groups = sorted(best.groupby("dice", sort=False), key=lambda each: -len(each[1]))
    parts = [f"{dice}{_where(study, own.index)}, with a win share of {_span(own['win_share'])}" for dice, own in groups]
    found = "" if (best["sets_measured"] == best["sets_possible"]).all() else " found"
    said = f"The best set{found} is {_few(parts, 'lead elsewhere')}"
    if len(best) == 1:
        return [said, mean_turn_sentence(study.result(study.best_runs().iloc[0]))]
    others = best.index[best["best_mean_turn_set.rank"] > 1]
    which = f"is not the best set{_where(study, others)}" if len(others) else f"is always the best set{found}"
    return [said, f"The set with the best mean turn that was found {which}."]


def _genes(study: Study) -> list[str]:
    share = f"wins {_ends(study, study.of(SHARE))} against the pool."
    if len(study.records) == 1:
        result = study.result(study.order[0])
        first, *_, last = Profiles.from_json(result).gene_sentences(result["tolerance"])
        return [f"{result['persona']} {share}", first, last]
    leaders = pd.Series(
        {
            run: "".join(gene.name for gene in Profiles.from_json(study.result(run)).leading_genes[:1])
            for run in study.runs.index
        }
    ).groupby(study.runs["setting"], sort=False)
    agreed = leaders.first().where(leaders.nunique() == 1, "")
    named = agreed[agreed != ""]
    parts = [f"{name} matters most{_where(study, own.index)}" for name, own in named.groupby(named, sort=False)]
    said = ["; ".join(parts) + "."] if parts else []
    if len(rest := agreed.index[agreed == ""]):
        said.append(f"It is not settled which gene matters most{_where(study, rest)}.")
    return [*said, f"The persona {share}"]


def _others(study: Study) -> list[str]:
    if study.command == "balance":
        runs = study.runs.index
        verdicts = [(study.run_place(x), study.result(x)["verdict"].partition("\n")[0]) for x in runs[:_MOST_PARTS]]
        more = [f"These are the first {_MOST_PARTS} of {len(runs)} runs."] if len(runs) > _MOST_PARTS else []
        return [*(f"With {place}: {verdict}" if place else verdict for place, verdict in verdicts), *more]
    metrics = study.of(METRIC)
    shares = {side: metrics[metrics["of"] == f"{side}_win"] for side in ("white", "black")}
    shares = {side: own.assign(low=own["low"].clip(0), high=own["high"].clip(upper=1)) for side, own in shares.items()}
    said = [f"{capital(side)} wins {_ends(study, own)} of the games." for side, own in shares.items() if len(own)]
    if said and study.runs["seats"].eq("fixed").any():
        said = [*_over_all_seats(study), *said]
    return said or [f"This report holds {counted(len(study.records), 'run')} of {study.command}."]


def answer(study: Study, found: FollowUp) -> str:
    if study.is_of_dice:
        return " ".join(_sets(study))
    if study.command in ("match", "tournament", "compare"):
        return " ".join(filter(None, _players(study, found)))
    return " ".join({"evolve": _champions, "explain": _genes}.get(study.command, _others)(study))
