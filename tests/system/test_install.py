"""As a user gets it: without the checkout's folders around it. These need git and a package index."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, TINY


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_evolves_in_an_empty_folder(source):
    def pip(*words):
        subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, words)], check=True)

    if source == "wheel":
        pip("wheel", "--no-deps", "-w", "dist", ROOT)
    pip(
        "install",
        "--no-deps",
        "--target",
        "site",
        next(Path("dist").iterdir()) if source == "wheel" else f"git+{ROOT.as_uri()}",
    )
    Path("empty").mkdir()
    site = Path("site").absolute()

    def python(*words):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, *words], cwd="empty", env=env, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert python("-c", "from evolve.settings.shipped import CONF; print(CONF)").strip() == str(
        site / "evolve" / "conf"
    )
    sweep = json.loads(python(site / "bin" / "farkle", "evolve", "-m", "rules.target=500,1000", *TINY, "format=json"))
    assert [job["notes"] for job in sweep["jobs"]] == [[], []]
    assert Path(sweep["report"]).exists()
