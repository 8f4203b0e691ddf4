import re
import shutil
import subprocess
from pathlib import Path

import pytest

from evolve import api
from evolve.report.latex import latex_file, latex_text

NAMES = ["Иван Їжак", "Ελένη", "bank ≥ 300", "Žluťoučký Łódź ą", "a_b--c & 骰"]


@pytest.fixture
def files():
    Path("my_rules.yaml").write_text("name: my_rules\ntarget: 500\n")
    members = [{"name": name, "kind": "fixed", "threshold": 100 * at, "risk_dice": 2} for at, name in enumerate(NAMES)]
    api.run("tournament", rules="my_rules.yaml", method="exact", **{"pool.members": members})
    return [Path(each) for each in api.run("report", out="paper")["files"] if each.endswith(".tex")]


def test_names_are_written_as_commands_and_keep_their_underscores(files):
    texts = {each.stem: each.read_text(encoding="ascii") for each in files}
    for wanted in (
        r"{\fontencoding{T2A}\selectfont \CYRI{}\cyrv{}",
        r"E$\lambda$",
        r"$\geq$",
        r"a\_b-{}-c \& (U+9AB0)",
    ):
        assert wanted in texts["win_share"]
    assert r"these rules: my\_rules" in texts["methods"]
    assert texts["methods"].startswith(r"% Needs \usepackage[T2A,T1]{fontenc}")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX with its Cyrillic fonts")
@pytest.mark.full
def test_the_tables_and_any_character_compile_with_the_packages_that_they_name(files):
    every = Path("every.tex")
    every.write_text(
        latex_file([rf"{latex_text(chr(code))}\par" for code in [*range(0x3000), *range(0xFB00, 0x10000)]])
    )
    for path in (*files, every):
        needs = "\n".join(re.findall(r"% Needs (.*)", path.read_text()))
        Path("main.tex").write_text(
            rf"\documentclass{{article}}{needs}\begin{{document}}\input{{{path}}}\end{{document}}"
        )
        done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "main"], capture_output=True)
        log = Path("main.log").read_text(errors="replace")
        assert done.returncode == 0, log[-2000:]
        assert "Missing character" not in log
