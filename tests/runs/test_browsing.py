"""The short line that stands for a champion in a table."""

import re
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.browsing import genes_text
from evolve.runs.record import Record
from tests.system.support import QUICK


@pytest.mark.parametrize(("genome", "dice"), [("expert", 6), ("master", 5)])
def test_a_champion_of_many_genes_has_the_thresholds_of_its_description(genome, dice):
    words = f"genome={genome}", f"rules.dice={dice}", "rules.target=1000"
    result = api.run("evolve", *QUICK, *words, track=False)
    record = Record.read(Path(result["output_dir"]))
    turns = re.findall(r"(\d+|never) with \d", result["description"])
    assert genes_text(record) == f"{genome}: base thresholds {'/'.join(turns)} for 1 to {dice} dice left"
    del record.result["gist"]  # as for another game, or in an older run
    start, end = genes_text(record).rsplit(" ", 1)
    assert result["description"].startswith(start) and 60 < len(start) < 76 and end == "…"
