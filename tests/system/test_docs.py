"""The commands and files that the docs show, run at a small size."""

import re
import shlex
from pathlib import Path

import pytest

from evolve.cli.main import dispatch
from evolve.files.write import write_text
from tests.support import ROOT

HOW_TOS = """house-rules seat-more-players your-own-persona add-a-genome steer-evolution self-play-and-trade-offs
keep-a-study choose-your-dice print-a-card review-your-games"""
PAGES = ["README.md", "docs/tutorial.md", "docs/reference/python.md", "docs/reference/hydra.md"]
PAGES += [f"docs/how-to/{name}.md" for name in HOW_TOS.split()]
SMALL = {
    "evolve": "generations=2 population=4 games=20 fresh_games=100 finalists=2 workers=0 track=false",
    "match": "games=100 track=false",
    "tournament": "games=100 workers=0 track=false",
    "compare": "workers=0 track=false",
    "review": "track=false",
    "explain": "points=3 map_points=2 workers=0 track=false",
    "playtest": "budget.seconds=0.2 workers=0 track=false",
    "balance": "games=20 fresh_games=40 budget.rounds=1 challengers.generations=1 workers=0 track=false",
}


def shrunk(line):
    """A tenth of every target, two seeds, and few games."""
    line = re.sub(r"(?<=target[=-])[\d,]+", lambda found: re.sub(r"0\b", "", found[0]), line)
    line = line.replace("log=examples/", f"log={shlex.quote(str(ROOT))}/examples/")
    words = shlex.split(re.sub(r"seed=1,2[\d,]*", "seed=1,2", line), comments=True)[1:]
    words = [each.replace("game=examples", f"game={ROOT / 'examples'}") for each in words]
    words += ["game.target=20"] * ("pig_rules" in line)
    if "resume=latest" in words:
        return words
    words += ["self_play.every=1"] * ("pool=self" in words)
    words += ["seed=1"] * ("+experiment=algorithms" in words)
    words += ["widen=false"] * (words[0] == "evolve" and "rules.players" in line)  # which is simulated there
    has_rules = words[0] in ("evolve", "match", "tournament", "compare", "explain", "solve", "grade", "play", "card")
    return (
        words
        + SMALL.get(words[0], "").split()
        + ["rules.target=1000"] * (has_rules and not re.search("rules.target|game=", line))
    )


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_the_examples_run(page):
    ran = 0
    for language, text in re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S):
        if named := re.match(r"# (\S+\.(?:py|yaml))\n", text):
            write_text(Path(named[1]), text)
        elif language == "python":
            exec(text, {})
            ran += 1
        for line in re.findall(r"(?m)(?:^|\.venv/bin/)(farkle .*)$", text) if language == "sh" else ():
            # The two servers have tests of their own, in a browser.
            assert (
                dispatch([*shrunk(line), "--cfg", "job"] if line.split()[1] in ("ui", "lab") else shrunk(line)) == 0
            ), line
            ran += 1
    assert ran


def test_every_link_leads_to_a_file_and_a_heading():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page,
                    anchor,
                )
