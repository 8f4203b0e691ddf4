"""The paragraph that says how a study's numbers were made."""

from collections.abc import Iterable
from importlib import metadata
from typing import Any

from evolve.files.dice_lists import set_words
from evolve.games.registry import plays_farkle
from evolve.games.words import game_line
from evolve.output.words import listed
from evolve.report.follow_up import GAMES, FollowUp
from evolve.report.study import Study
from evolve.report.words import counted, key_words
from evolve.runs.record import Record

_ALGORITHMS = {
    "ga": "a genetic algorithm (tournaments of {tournament}, blend crossover, Gaussian mutation, elites: {elites})",
    "cma": "CMA-ES with restarts",
    "sep-cma": "sep-CMA-ES (CMA-ES with a diagonal covariance matrix) with restarts",
    "grid": "a grid search",
    "random": "random search",
    "nsga2": "NSGA-II (simulated binary crossover, polynomial mutation, parents measured again each generation)",
    "swap": "a local search that swaps dice",
}
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "deap": "DEAP"}
_MOST_LISTED = 12


def _any_of(values: Iterable[Any]) -> str:
    return " or ".join(dict.fromkeys(f"{each:,}" if isinstance(each, int) else str(each) for each in values))


def _some(values: Iterable[Any]) -> str:
    return listed(dict.fromkeys(values), _MOST_LISTED)


def _algorithms(records: list[Record]) -> str:
    own = (each.settings["algorithm"] for each in records)
    return _any_of(_ALGORITHMS["sep-cma" if each.get("separable") else each["name"]].format(**each) for each in own)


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


def _games(stored: dict[str, Any]) -> str:
    said = f", from {stored['games']:,} games against each opponent"
    is_raced = stored["algorithm"]["name"] != "grid" and not isinstance(stored["objective"], list)
    if is_raced and stored["racing"] > 1:
        said += f" in the first of {stored['racing']} rounds, after each of which the better half doubled its games"
    return said


def _choice_of_dice(records: list[Record]) -> list[str]:
    results = [each.result or {} for each in records]

    def counts(key: str) -> str:
        low, high = (int(end(each[f"sets_{key}"] for each in results)) for end in (min, max))
        return f"{low:,}" + f" to {high:,}" * (high > low)

    algorithms = _algorithms(records)
    return [
        f"Of {counts('possible')} different sets of dice, {counts('screened')} were screened by {algorithms}, on the "
        f"certainty equivalent of one turn. The win shares of {counts('shortlisted')} were then estimated, and those "
        f"of {counts('measured')} worked out exactly.",
        "A set was played as the best answer to the opponent, or against several as the best answer to one who draws "
        "by their weights whose turn to play.",
    ]


def _evolution(records: list[Record], found: FollowUp) -> list[str]:
    stored, results = [each.settings for each in records], [each.result or {} for each in records]
    algorithms = _algorithms(records)
    sizes = [each["population"] for each in stored if each["algorithm"]["name"] != "grid"]
    counts = sorted({each["generations"] for each in results})
    generations = _any_of(counts) if len(counts) <= 2 else f"{counts[0]:,} to {counts[-1]:,}"
    fitness = _any_of(
        _aim(each)
        + (" and a league of past leaders" * each["league"])
        + (", worked out exactly" if each["fitness"] == "exact" else _games(each))
        for each in stored
    )
    size = f", with a population of {_any_of(sizes)} for {generations} generations" if sizes else ""
    genomes, played = _any_of(each["genome"] for each in results), [x for each in results for x in each["opponents"]]
    said = [f"Each champion was evolved from the {genomes} genome by {algorithms}{size}. Fitness was {fitness}."]
    if any(x["games"] < own["fresh_games"] for own, it in zip(stored, results, strict=True) for x in it["opponents"]):
        said.append("Opponents that are slow to play got fewer games.")
    said.append("The champion was chosen in a final among the best candidates.")
    if widened := sum(bool(each.get("widened")) for each in results):
        said.append(f"In {counted(widened, 'run')}, a search of one gene at a time went on past the genome's bounds.")
    said.append(
        f"The champion then played {_any_of(each['games'] for each in played)} fresh games against each opponent, "
        "which had no part in choosing it."
    )
    if found.transfer or found.profiles:
        parts = listed(["transfer matrix"] * bool(found.transfer) + ["gene profiles"] * bool(found.profiles))
        how = "worked out exactly, to about six digits"
        if not found.exact:
            how = f"simulated with {GAMES:,} games against each opponent, wherever exact methods are slow or missing"
        said.append(f"The {parts} {'were' if found.profiles else 'was'} {how}.")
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
        said.append(f"The game is Farkle under these rules: {'; or '.join(dict.fromkeys(lines))}.")
        split = "plus half of the draws" if study.even_shares == [0.5] else "plus an equal part of each shared win"
        said.append(f"A win share is wins {split}{', over all seats' * (study.command != 'match')}.")
        evens = _any_of(f"{each:.1%}" for each in reversed(study.even_shares))
        said.append(f"An even share is {evens}." * (study.even_shares != [0.5]))
    others = (each for each in records if "pool" in each.settings and not plays_farkle(each.settings))
    if stated := "; or ".join(dict.fromkeys(game_line(each.result or {}) for each in others)):
        said.append(f"{'Another' if study.rules_lines else 'The'} game has these settings: {stated}.")
        said.append("There, a win share is wins plus half of the games that nobody won, over both seats.")
    if given := [each["pool"]["members"] for each in stored if "pool" in each and each["pool"]["members"]]:
        pools = (_some(map(_member, members)) for members in given)
        said.append(f"The pool is {'; or '.join(dict.fromkeys(pools))}.")
    if study.command == "evolve":
        said += _choice_of_dice(list(map(study.record, study.dice_runs))) if study.dice_runs else []
        said += _evolution(evolved, found) if (evolved := [x for x in records if x.id not in study.dice_runs]) else []
    elif "method" in study.runs:
        games = study.runs["games"].dropna().astype(int).tolist()
        ways = ["worked out exactly"] * (len(games) < len(records))
        if games:  # a tournament's slow pairs play fewer
            most = "up to " if study.command == "tournament" else ""
            ways.append(f"simulated, with {most}{_any_of(games)} games for each pairing")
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
