"""One thin module for each command, with its defaults and help in `conf/<command>.yaml`.

Each module has a `COMMAND`. It is imported only when it is asked for.
"""

import importlib
from typing import TYPE_CHECKING

from engine.errors import UserError
from evolve.files.names import suggestion

if TYPE_CHECKING:
    from evolve.launch.command import Command

COMMANDS = {
    "evolve": "evolve a persona against a pool of opponents",
    "runs": "list past runs and sweeps",
    "ui": "browse the runs in MLflow",
    "export": "write champions as persona files",
    "match": "play a head-to-head batch",
    "tournament": "play everyone against everyone",
    "compare": "say which of several players is really better against a pool",
    "explain": "show what each gene of a persona does",
    "report": "write one HTML page, CSVs and figures for a sweep or run",
    "play": "tell one game throw by throw",
    "card": "print a persona's strategy card",
    "solve": "find optimal play, or the best answer to a persona",
    "grade": "measure a persona against the best possible play",
    "advise": "rank the moves in a position",
    "review": "grade logged games, and fit a persona to each player",
    "score": "score a throw",
    "rules": "print the rules in force",
    "dice": "list the loaded dice",
    "duel": "play the card duel, or a game of your own",
    "playtest": "say how fair, skilful and lively a game is, and find its flaws",
    "balance": "search for rules that are fair and lively",
    "lab": "watch, tune and compare personas in the browser",
    "log": "log a run's folder to MLflow",
}


def check_name(name: str) -> str:
    if name not in COMMANDS:
        raise UserError(f"{name!r} is not a command. {suggestion(name, COMMANDS)}")
    return name


def load(name: str) -> "Command":
    # The lab is a front end that runs the other commands, so it lies above them.
    module = "evolve.lab.command" if name == "lab" else f"evolve.commands.{check_name(name)}"
    command: Command = importlib.import_module(module).COMMAND
    return command
