"""What commit 82f8870 promised. Fields, columns and files may be added, and those that it had keep their values."""

import contextlib
import importlib
import json
import re
from pathlib import Path

import pytest

from evolve import api
from evolve.commands import COMMANDS
from tests.release.recording import LINES, PINNED, SERVERS, printed, recorded
from tests.support import ROOT

# A run's name now says whom it played. Only the first line's runs are listed by name.
RELEASED = json.loads(PINNED.read_text(encoding="utf-8").replace("vs default pool", "vs greedy and random"))
RELEASED_COMMANDS = [
    *("evolve", "runs", "ui", "export", "match", "tournament", "report", "play", "card"),
    *("solve", "grade", "advise", "score", "rules", "duel", "balance", "lab", "log"),
]
# What CHANGELOG.md says to add, for the results of the earlier defaults.
UPGRADE_STEPS = {"evolve": ["widen=false"]}
IMPORTS = {
    "evolve.api": "run sweep Watcher UserError",
    "engine.farkle.personas.scripted": "View",
    "engine.farkle.scoring": "Keep",
    "engine.farkle.personas.classic": "Custom Fixed Random RiskAverse ComboHunter PointMaximizer",
    "engine.farkle.personas.expert": "Expert",
    "evolve.games.card_files": "duel_settings",
    "engine.duel.settings": "Card Deck DuelSettings",
    "engine.duel.batch": "play_batch",
    "engine.duel.told": "tell",
    "engine.random": "stream",
    "engine.duel.blows": "hit volley clear_destroyed",
    "engine.duel.events": "say",
    "engine.duel.variants": "Variant",
    "engine.duel.bots.custom": "CardBot",
    "engine.duel.choices": "Action",
    "engine.duel.table": "NONE",
    "engine.duel.machine": "advance",
    # Run folders store these two as their genome's code.
    "evolve.evolution.genomes.classic": "Classic",
    "evolve.evolution.genomes.expert": "ExpertGenome",
}


def _cells(column):
    def cell(text):
        with contextlib.suppress(ValueError):
            return float(text) if "." in text else text
        return text

    return [cell(text) for text in column.split("|")]


def differences(then, now, place=""):
    """Exact methods may round otherwise on another processor, so fractions may differ by 1e-9."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now[key], f"{place}/{key}") if key in now else [f"{place}/{key} is gone"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif ".csv/" in place and not place.endswith("]"):
        yield from differences(_cells(then), _cells(now), f"{place}[]")
    elif type(then) is not type(now) or now != (pytest.approx(then, abs=1e-9) if type(then) is float else then):
        yield f"{place} was {then!r} and is {now!r}"


def test_the_comparison_allows_additions_and_nothing_else():
    then = {"a": 1, "b": [0.5], "x.csv": {"c": "1|0.5"}}
    assert not list(differences(then, then | {"new": 2}))
    for change in ({"a": 1.0}, {"b": [0.5001]}, {"b": []}, {"x.csv": {}}, {"x.csv": {"c": "1.0|0.5"}}):
        assert list(differences(then, then | change)), change


def test_the_lines_cover_every_released_command():
    assert list(RELEASED) == LINES + SERVERS
    assert {line.split()[0] for line in RELEASED} == set(RELEASED_COMMANDS) <= set(COMMANDS)


def test_every_released_field_and_column_keeps_its_value():
    found = {}
    for line in LINES:
        command, *words = line.split()
        words += UPGRADE_STEPS.get(command, [])
        result = api.sweep(command, *words[1:]) if words[:1] == ["-m"] else api.run(command, *words)
        now = recorded(json.loads(json.dumps(result)))
        if command == "report":  # it lists its files, to which more may be added
            now["json"]["files"] = [each for each in now["json"]["files"] if each in RELEASED[line]["json"]["files"]]
        changed = list(differences(RELEASED[line], now))
        if line.startswith("evolve rules=zilch"):  # its exact shares were empty, with a note that said so
            assert now["json"]["exact_win_share"] == pytest.approx(now["json"]["win_share"], abs=0.02)
            changed = [each for each in changed if not re.match(r"\S*/(exact_win_share|notes)\b", each)]
        if command == "balance":  # it now challenges its winner, and adds the answer to its verdict
            then, lines = RELEASED[line]["json"]["verdict"].splitlines(), now["json"]["verdict"].splitlines()
            assert lines[0].startswith(then[0]) and lines[1 : len(then)] == then[1:]
            changed = [each for each in changed if not each.startswith("/json/verdict")]
        if command == "runs":  # a headline has the exact share, by which runs are ranked
            shares = {
                f"win share {share:.2%}" for share in api.load(result["runs"][0]["run_id"]).runs["exact_win_share"]
            }
            assert {each["headline"] for each in result["runs"][1:]} == shares
            changed = [each for each in changed if not re.match(r"/json/runs\[\d\]/headline", each)]
        found |= {line: changed} if changed else {}
    assert not found, json.dumps(found, indent=1)


@pytest.mark.slow
@pytest.mark.parametrize("line", SERVERS)
def test_a_server_prints_its_released_fields(line):
    assert list(differences(RELEASED[line], recorded(printed(line)))) == []


@pytest.mark.parametrize("module", IMPORTS)
def test_every_released_import_works(module):
    assert set(IMPORTS[module].split()) <= set(dir(importlib.import_module(module)))


def test_every_name_in_the_python_reference_exists():
    page = Path(ROOT, "docs/reference/python.md").read_text(encoding="utf-8")
    names = re.findall(r"`((?:engine|evolve)(?:\.\w+)+)\.(\w+)", page)
    assert len(names) >= 13
    assert [name for module, name in names if not hasattr(importlib.import_module(module), name)] == []
