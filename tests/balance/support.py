"""Quick searches, and checked jobs that are not run."""

from pathlib import Path

from evolve import api
from evolve.commands import load
from evolve.launch import prepare
from evolve.settings.compose import Launch
from tests.support import ROOT

PIG = f"{ROOT / 'examples' / 'pig.py'}:Pig"
QUICK = ["workers=0", "track=false", "seed=1", "games=100", "fresh_games=400", "finalists=4", "top=3"]
QUICK += ["challenge=false", "effects=0"]


class StopAt(api.Watcher):
    def __init__(self, text):
        self.text = text

    def progress(self, task, done, detail=""):
        if detail.startswith(self.text):
            raise KeyboardInterrupt


def quick(*words, **options):
    given = {word.partition("=")[0] for word in words}
    return api.run("balance", *(each for each in QUICK if each.partition("=")[0] not in given), *words, **options)


def job_of(*words, command="balance", config_dir=None):
    return prepare(load(command), Launch(command, list(words), config_dir=config_dir)).jobs[0].job


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name
