"""The paragraph that says how a study's numbers were made."""

from collections.abc import Iterable, Iterator
from importlib import metadata
from typing import Any

from evolve.analysis.pool_result import MIXED_TABLES
from evolve.files.names import set_words
from evolve.output.words import listed
from evolve.report.study import Study
from evolve.report.words import any_of, counted, key_words
from evolve.runs.record import Record
from evolve.settings.rules import setup_text

_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "deap": "DEAP"}
_MOST_LISTED = 12


def _some(values: Iterable[Any]) -> str:
    return listed(dict.fromkeys(values), _MOST_LISTED)


def _member(stored: dict[str, Any]) -> str:
    facts = [f"weight {stored['weight']:g}"] if stored["weight"] != 1 else []
    facts += [f"throwing {set_words(dice)}"] if (dice := stored["player"].get("dice")) else []
    return str(stored["player"]["name"]) + (f" ({'; '.join(facts)})" if facts else "")


def how_measured(study: Study[Any], most: str = "") -> str:
    """For results whose `games` are None if they are exact. `most` goes before that number."""
    games = [each.games for each in study.results.values()]
    ways = ["worked out exactly"] if None in games else []
    if any(games):
        ways.append(f"simulated, with {most}{any_of(filter(None, games))} games for each pairing")
    return f"Win shares were {' or '.join(ways)}."


def _spaced(key: str) -> str:
    return key.replace("_", " ")


def _games(study: Study[Any], seats: str) -> Iterator[str]:
    farkle = [each.as_json() for each in study.games.values() if each.is_farkle]
    if farkle:
        rules = dict.fromkeys(setup_text(each, not study.is_over_targets, _spaced) for each in farkle)
        yield f"The game is Farkle under these rules: {'; or '.join(rules)}."
        if study.even_shares == [0.5]:
            yield f"A win share is wins plus half of the draws{seats}."
        else:
            yield f"A win share is wins plus an equal part of each shared win{seats}."
            yield f"An even share is {any_of(f'{each:.1%}' for each in reversed(study.even_shares))}."
    if others := dict.fromkeys(each.line for each in study.games.values() if not each.is_farkle):
        yield f"{'Another' if farkle else 'The'} game has these settings: {'; or '.join(others)}."
        both = ", over both seats" if seats else ""
        yield f"There, a win share is wins plus half of the games that nobody won{both}."


def _intervals(study: Study[Any]) -> str:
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


def methods(study: Study[Any], own: Iterable[str], seats: str) -> str:
    """`own` are the sentences of the study's command, and `seats` is as in its `Outline`."""
    records = study.records
    swept = [f"{key_words(key)} ({_some(study.settings.loc[study.order, key])})" for key in study.keys]
    said = [f"The study has {counted(len(records), 'run')}{', over ' + listed(swept) if swept else ''}."]
    said += _games(study, seats)
    if pools := [members for each in records if (members := each.settings.get("pool", {}).get("members"))]:
        said.append(f"The pool is {'; or '.join(dict.fromkeys(_some(map(_member, each)) for each in pools))}.")
    said += [MIXED_TABLES] if any((each.result or {}).get("seating") for each in records) else []
    said += [*own, _intervals(study)]
    if seeds := [each.settings["seed"] for each in records if (each.result or {}).get("seed") is not None]:
        said.append(f"The seed{'s were' if len(set(seeds)) > 1 else ' was'} {_some(sorted(seeds))}.")
    libraries = listed(f"{name} {metadata.version(package)}" for package, name in _LIBRARIES.items())
    return " ".join(
        [*said, f"The runs used {_some(map(_version, records))}; this report was written with {libraries}."]
    )
