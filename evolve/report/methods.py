"""The paragraph that says how a study's numbers were made."""

from collections.abc import Iterable
from importlib import metadata
from typing import Any

from evolve.files.dice_lists import set_words
from evolve.games.arenas import game_line, plays_farkle
from evolve.report.follow_up import GAMES, FollowUp
from evolve.report.study import Study
from evolve.report.words import counted, key_words, listed
from evolve.runs.record import Record

_ALGORITHMS = {
    "ga": "a genetic algorithm",
    "cma": "CMA-ES",
    "grid": "a grid search",
    "random": "random search",
    "nsga2": "NSGA-II",
    "swap": "a local search that swaps dice",
}
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "deap": "DEAP"}
_MOST_LISTED = 12


def _any_of(values: Iterable[Any]) -> str:
    return " or ".join(dict.fromkeys(f"{each:,}" if isinstance(each, int) else str(each) for each in values))


def _some(values: Iterable[Any]) -> str:
    own = list(dict.fromkeys(values))
    return listed(own if len(own) <= _MOST_LISTED else [*own[:_MOST_LISTED], f"{len(own) - _MOST_LISTED} more"])


def _member(stored: dict[str, Any]) -> str:
    facts = [f"weight {stored['weight']:g}"] * (stored["weight"] != 1)
    facts += [f"throwing {set_words(dice)}"] if (dice := stored["player"].get("dice")) else []
    return str(stored["player"]["name"]) + (f" ({'; '.join(facts)})" if facts else "")


def _aim(stored: dict[str, Any]) -> str:
    objective = stored["objective"]
    if isinstance(objective, list):
        aims = (f"{'more' if each[0] == '+' else 'less'} {key_words(each[1:])}" for each in objective)
        return f"a trade-off between {listed(aims)} against the pool"
    if stored["pool"].get("self_play"):
        rounds = f"rounds of {stored['self_play']['every']} generations"
        return f"the win share against the equilibrium mix of earlier answers (policy-space response oracles, {rounds})"
    return f"the {'lowest' if objective == 'worst' else 'weighted mean'} win share against the pool"


def _choice_of_dice(results: list[dict[str, Any]]) -> list[str]:
    def counts(key: str) -> str:
        low, high = (int(end(each[f"sets_{key}"] for each in results)) for end in (min, max))
        return f"{low:,}" + f" to {high:,}" * (high > low)

    algorithms = _any_of(_ALGORITHMS[each["algorithm"]] for each in results)
    return [
        f"Of {counts('possible')} different sets of dice, {counts('screened')} were screened in {algorithms}, by the "
        f"certainty equivalent of one turn. The win shares of {counts('shortlisted')} were then estimated, and those "
        f"of {counts('measured')} worked out exactly.",
        "A set was played as the best answer to the opponent, or against several as the best answer to one who draws "
        "by their weights whose turn to play.",
    ]


def _evolution(records: list[Record], found: FollowUp) -> list[str]:
    stored, results = [each.settings for each in records], [each.result or {} for each in records]
    algorithms = _any_of(_ALGORITHMS.get(each["algorithm"], each["algorithm"]) for each in results)
    sizes = [each["population"] for each in stored if each["algorithm"]["name"] != "grid"]
    counts = sorted({each["generations"] for each in results})
    generations = _any_of(counts) if len(counts) <= 2 else f"{counts[0]:,} to {counts[-1]:,}"
    fitness = _any_of(
        _aim(each)
        + (" and a league of past leaders" * each["league"])
        + (", worked out exactly" if each["fitness"] == "exact" else f", from at least {each['games']:,} games each")
        for each in stored
    )
    said = [
        f"Each champion was evolved from the {_any_of(each['genome'] for each in results)} genome by {algorithms}"
        + f", with {_any_of(sizes)} candidates for {generations} generations" * bool(sizes)
        + f". Fitness was {fitness}.",
        "Where a bound held it back, the search went on past that bound."
        * any(each.get("widened") for each in results),
        f"The champion then played {_any_of(each['fresh_games'] for each in stored)} fresh games against each "
        "opponent, which had no part in choosing it.",
    ]
    if found.transfer or found.profiles:
        parts = listed(["transfer matrix"] * bool(found.transfer) + ["gene profiles"] * bool(found.profiles))
        how = "exactly" if found.exact else f"exactly where the rules allow, or else from {GAMES:,} games an opponent"
        said.append(f"The {parts} were worked out {how}." if found.profiles else f"The {parts} was worked out {how}.")
    return said


def _intervals(study: Study) -> str:
    if (study.summary["low"] == study.summary["high"]).all():
        return "No figure has sampling error, so none has an interval."
    if study.seeds > 1:
        return f"Intervals are 95% intervals for the mean over up to {study.seeds} seeds (Student's t)."
    return "Intervals are 95% confidence intervals from each run's own games (Wilson's, for a share)."


def _version(record: Record) -> str:
    code = record.code
    commit = f"commit {code['commit'][:10]}, " if "commit" in code else ""
    return (
        f"farkle-lab {code.get('version')} ({commit}sources {code.get('sources')}, dice version {record.dice_version})"
    )


def methods(study: Study, found: FollowUp) -> str:
    records, stored = study.records, [each.settings for each in study.records]
    swept = [f"{key_words(key)} ({_some(study.settings.loc[study.order, key])})" for key in study.keys]
    said = [f"The study has {counted(len(records), 'run')}{', over ' + listed(swept) if swept else ''}."]
    if study.rules_lines:
        lines = [line.removeprefix("rules ") for line in study.rules_lines]
        if "rules.target" in study.keys:
            lines = [", ".join(part for part in line.split(", ") if not part.startswith("target ")) for line in lines]
        said.append(f"The game is Farkle under these rules: {'; or '.join(dict.fromkeys(lines)).replace('_', ' ')}.")
        split = "plus half of the draws" if study.even_shares == [0.5] else "plus an equal part of each shared win"
        said.append(f"A win share is wins {split}{', over all seats' * (study.command != 'match')}.")
        evens = _any_of(f"{each:.1%}" for each in reversed(study.even_shares))
        said.append(f"An even share is {evens}." * (study.even_shares != [0.5]))
    others = (each for each in records if "pool" in each.settings and not plays_farkle(each.settings))
    if stated := "; or ".join(dict.fromkeys(game_line(each.result or {}) for each in others)).replace("_", " "):
        said.append(f"{'Another' if study.rules_lines else 'The'} game has these settings: {stated}.")
        said.append("There, a win share is wins plus half of the games that nobody won, over both seats.")
    if given := [each["pool"]["members"] for each in stored if "pool" in each and each["pool"]["members"]]:
        pools = (_some(map(_member, members)) for members in given)
        said.append(f"The pool is {'; or '.join(dict.fromkeys(pools))}.")
    if study.command == "evolve":
        said += _choice_of_dice(list(map(study.result, study.dice_runs))) if study.dice_runs else []
        said += _evolution(evolved, found) if (evolved := [x for x in records if x.id not in study.dice_runs]) else []
    elif "method" in study.runs:
        games = study.runs["games"].dropna().astype(int).tolist()
        ways = ["worked out exactly"] * (len(games) < len(records))
        ways += [f"simulated, with {_any_of(games)} games for each pairing"] * bool(games)
        said.append(f"Win shares were {' or '.join(ways)}.")
        if games and study.command == "compare":
            said.append("All players met the same dice, and paired differences have Bonferroni's correction.")
    said.append(_intervals(study))
    if seeds := [each.settings["seed"] for each in records if (each.result or {}).get("seed") is not None]:
        said.append(f"The seed{'s were' if len(set(seeds)) > 1 else ' was'} {_some(sorted(seeds))}.")
    versions = map(_version, records)
    libraries = listed(f"{name} {metadata.version(package)}" for package, name in _LIBRARIES.items())
    return " ".join(
        filter(None, [*said, f"The runs used {_some(versions)}; this report was written with {libraries}."])
    )
