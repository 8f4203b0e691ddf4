"""Run records of earlier versions, brought up to today's as they are read.

The values here say what an absent setting meant when a record was written, so they never follow a changed default.
"""

import copy
import shlex
from collections.abc import Iterator
from typing import Any

from evolve.files.write import shell_word
from evolve.settings.overrides import key_of

RUN_VERSION = 4
Data = dict[str, Any]

# Up to version 3, a record left out each of these while it had this value.
_HOUSE_RULES: Data = {"dice": 6, "melds": {}, "instant_win": [], "keep": "any", "hot_dice": "may_bank"}
_HOUSE_RULES |= {"penalty_after": 3, "score_floor": None, "players": 2}
# Version 4 began without these too.
_HOUSE_RULES |= {"piggyback": False, "landing": "any", "last_die_tries": 1, "add_to_triple": False}
_ANY_GAME: Data = dict.fromkeys(("p1_dice", "p2_dice", "dice_file", "game", "deck")) | {"compile": True}
_SELF_PLAY = {"every": None, "tolerance": 0.001}
_CHALLENGERS = {"rounds": 3, "generations": 20, "population": 24, "games": None, "tolerance": 0.03, "trials": 4}
_CHALLENGERS |= {"genome": None}
_ABSENT: dict[str, Data] = {
    "evolve": _ANY_GAME
    | {"budget": {"games": None}}
    | {"widen": False, "firm_bounds": [], "self_play": _SELF_PLAY, "inventory": None},
    "balance": _ANY_GAME | {"table_sizes": [], "challenge": False, "challengers": _CHALLENGERS},
    "match": _ANY_GAME | {f"p{seat}{part}": None for seat in range(3, 9) for part in ("", "_dice")},
    "duel": {"cards": True, "compile": True},
    "playtest": {},
    "review": {},
}
# What `game=alpha-balanced` changed in `game=alpha`.
_BALANCED = ("slots", "deck_size", "hand", "matches", "life", "black_extra_matches", "black_extra_life")
_STEPS = ("step", "grid")
# A result of `evolve` did not name its kind of search, and only that kind had this field.
_SEARCHES = {"mix": "self-play", "front": "trade-off", "sets": "dice"}


def _fill(data: Any, absent: Data) -> None:
    if isinstance(data, dict):
        data |= {key: copy.deepcopy(value) for key, value in absent.items() if key not in data}


def _mappings(data: Any) -> Iterator[Data]:
    if isinstance(data, dict):
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _mappings(part)


def _origins(data: Any) -> list[Data]:
    """What each champion among the stored players says of the game that it evolved for."""
    return [each["origin"] for each in _mappings(data) if isinstance(each.get("origin"), dict)]


def _former_defaults(record: Data) -> list[str]:
    """What a run had without being told, and the same command line would no longer get."""
    config, settings = record["config"], record["settings"]
    words = ["challenge=false"] if settings.get("challenge") is False else []
    if settings.get("widen") is False and "code" in settings["genome"] and isinstance(settings["objective"], str):
        words.append("widen=false")
    if any("{" in str(settings.get(key)) for key in ("white", "black")) and not record["options"]:
        words.append("game=alpha")  # an evolved bot's file now brings its game
    if settings.get("rules", {}).get("players", 2) > 2 and len(settings.get("pool", {}).get("members", ())) > 1:
        words.append("pool.seating=copies")
    # A champion's file now brings its rules, its endgame sense and its opponents' dice.
    origins, rules = [each for each in _origins(settings) if "rules" in each], settings.get("rules", {})
    if origins and rules.get("name") == "default":
        theirs = [(_HOUSE_RULES | each["rules"], each.get("endgame", True)) for each in origins]
        if (rules, settings["endgame"]) not in theirs:
            words.append("rules=default")
    if any(each.get("p2_dice") for each in origins):
        words += [f"{key}=null" for key in ("p1_dice", "p2_dice") if key in config and config[key] is None]
    typed = {key_of(each).partition(".")[0] for each in (*record["overrides"], *record["swept"])}
    return [word for word in words if key_of(word) not in typed]


def _restated(record: Data) -> list[str]:
    """Words that say what the typed ones meant, where a shipped file or the end of a range has changed."""
    settings, words = record["settings"], []
    if "game=alpha-balanced" in record["overrides"]:
        words += ["game=alpha", *(f"game.{key}={settings['game'][key]}" for key in _BALANCED)]
    for key, values in settings.get("space", {}).items():
        if isinstance(values, dict) and values["step"] > 1:
            words.append("space.{}={min}..{max}..{step}".format(key, **values))
    return [word for word in (*words, *_ends_reached(settings)) if key_of(word) not in record["swept"]]


def _ends_reached(settings: Data) -> Iterator[str]:
    """Give each gene the ends that it had: its steps and its grid stopped short of a `high` that they missed."""
    for name, gene in settings["genome"]["genes"].items() if "code" in settings.get("genome", {}) else ():
        high, grid_high = (gene["high"] - (gene["high"] - gene["low"]) % (gene[key] or gene["step"]) for key in _STEPS)
        if high != gene["high"]:
            gene["high"] = high
            yield f"genome.genes.{name}.high={high}"
        if grid_high != high and settings["algorithm"]["name"] == "grid":
            gene["grid_high"] = grid_high
            yield f"+genome.genes.{name}.grid_high={grid_high}"


def _amended(typed: list[str], words: list[str]) -> list[str]:
    keys = set(map(key_of, words))
    return [*(each for each in typed if key_of(each) not in keys), *words]


def _to_version_4(record: Data) -> None:
    result = record["result"] or {}
    words = _former_defaults(record) + _restated(record)
    record["overrides"] = _amended(record["overrides"], words)
    if result and record["command"] == "evolve":
        result.setdefault("search", next((kind for key, kind in _SEARCHES.items() if key in result), "pool"))
    if result and record["command"] == "balance":
        result["headline"], *result["reasons"] = result["verdict"].splitlines()
        for part in filter(None, [result, result.get("challenge")]):
            part["words"] = shlex.split(part["command"].replace("\\", "/"))[1:]
        if line := result.get("found_by"):
            result["found_by"] = " ".join(_amended(line.split(" "), [*map(shell_word, words)]))


def upgrade(record: Data, version: int) -> None:
    """Change the fields of a record that was stored in this version into today's."""
    for part in filter(None, (record["settings"], record["config"])):
        _fill(part.get("rules"), _HOUSE_RULES)
    if not (settings := record["settings"]):  # a sweep has none
        return
    _fill(settings, _ABSENT.get(record["command"], _ANY_GAME))
    _fill(settings.get("challengers"), _CHALLENGERS)
    _fill(settings.get("pool"), {"self_play": False, "seating": "copies"})
    # A persona that is a class ran as plain Python, and so in fewer games.
    for each in _mappings(None if settings.get("game") else settings):
        if {"name", "class"} <= each.keys() and "compile" not in each:
            each["compile"] = settings["compile"] = False
            record["overrides"] = _amended(record["overrides"], ["compile=false"])
    if version < 4:
        _to_version_4(record)
