"""How the champions of a study of `evolve` were found."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evolve.evolution.explaining import GAMES
from evolve.evolution.results import DiceResult, EvolveResult
from evolve.output.words import listed
from evolve.report.follow_up import FollowUp
from evolve.report.study import Study
from evolve.report.words import any_of, counted, key_words
from evolve.search.algorithms import read_algorithm


def _algorithms(study: Study[EvolveResult], runs: Iterable[str]) -> str:
    return any_of(read_algorithm(study.record(run).settings["algorithm"], "algorithm").in_words for run in runs)


def _aim(stored: dict[str, Any]) -> str:
    objective = stored["objective"]
    if isinstance(objective, list):
        aims = (f"{'more' if each[0] == '+' else 'less'} {key_words(each[1:])}" for each in objective)
        return f"a trade-off between {listed(aims)} against the pool"
    if stored["pool"].get("self_play"):
        rounds = f"rounds of {stored['self_play']['every']} generations"
        return f"the win share against the equilibrium mix of earlier answers (policy-space response oracles, {rounds})"
    return f"the {'lowest' if objective == 'worst' else 'weighted mean'} win share against the pool"


def _fitness(stored: dict[str, Any]) -> str:
    said = f"{_aim(stored)} and a league of past leaders" if stored["league"] else _aim(stored)
    if stored["fitness"] == "exact":
        return f"{said}, worked out exactly"
    said += f", from {stored['games']:,} games against each opponent"
    is_raced = stored["algorithm"]["name"] != "grid" and not isinstance(stored["objective"], list)
    if is_raced and stored["racing"] > 1:
        said += f" in the first of {stored['racing']} rounds, after each of which the better half doubled its games"
    return said


def _choice_of_dice(study: Study[EvolveResult], results: Mapping[str, DiceResult]) -> Iterator[str]:
    counts = ((x.sets_possible, x.sets_screened, x.sets_shortlisted, x.sets_measured) for x in results.values())
    possible, screened, shortlisted, measured = (
        f"{min(own):,} to {max(own):,}" if len(set(own)) > 1 else f"{own[0]:,}" for own in zip(*counts, strict=True)
    )
    yield (
        f"Of {possible} different sets of dice, {screened} were screened by {_algorithms(study, results)}, on the "
        f"certainty equivalent of one turn. The win shares of {shortlisted} were then estimated, and those of "
        f"{measured} worked out exactly. A set was played as the best answer to the opponent, or against several as "
        "the best answer to one who draws by their weights whose turn to play."
    )


def _evolution(study: Study[EvolveResult], runs: list[str]) -> Iterator[str]:
    stored, results = [study.record(run).settings for run in runs], [study.results[run] for run in runs]
    sizes = [each["population"] for each in stored if each["algorithm"]["name"] != "grid"]
    counts = sorted({each.generations for each in results})
    generations = any_of(counts) if len(counts) <= 2 else f"{counts[0]:,} to {counts[-1]:,}"
    size = f", with a population of {any_of(sizes)} for {generations} generations" if sizes else ""
    genomes = any_of(each.genome for each in results)
    yield f"Each champion was evolved from the {genomes} genome by {_algorithms(study, runs)}{size}."
    yield f"Fitness was {any_of(map(_fitness, stored))}."
    played = [(x.games, own["fresh_games"]) for own, each in zip(stored, results, strict=True) for x in each.opponents]
    if any(games < asked for games, asked in played):
        yield "Opponents that are slow to play got fewer games."
    yield "The champion was chosen in a final among the best candidates."
    if widened := sum(bool(each.widened) for each in results):
        yield f"In {counted(widened, 'run')}, a search of one gene at a time went on past the genome's bounds."
    fresh = any_of(games for games, _ in played)
    yield f"The champion then played {fresh} fresh games against each opponent, which had no part in choosing it."


def methods(study: Study[EvolveResult], found: FollowUp) -> Iterator[str]:
    if chosen := study.of_kind(DiceResult):
        yield from _choice_of_dice(study, chosen)
    if evolved := [run for run in study.results if run not in chosen]:
        yield from _evolution(study, evolved)
    if parts := [name for name, own in (("transfer matrix", found.transfer), ("gene profiles", found.profiles)) if own]:
        how = "worked out exactly, to about six digits"
        if not found.exact:
            how = f"simulated with {GAMES:,} games against each opponent, wherever exact methods are slow or missing"
        yield f"The {listed(parts)} {'were' if found.profiles else 'was'} {how}."
