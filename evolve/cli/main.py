"""The `farkle` command. Nothing heavy is imported until the arguments have been read."""

import argparse
import atexit
import gc
import io
import itertools
import os
import re
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from engine.errors import UserError
from evolve.cli.help import command_help, overview
from evolve.commands import check_name
from evolve.runtime.imports import hidden
from evolve.runtime.signals import catch_signals

_INFO = ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. Settings are written key=value; see `{self.prog} --help`.")


def _rejoined(words: list[str]) -> Iterator[str]:
    """Undo a shell's brace expansion, which makes `key=a:1 key=b:2` of `key={a:1,b:2}`. Else the last would win."""
    for start, run in itertools.groupby(words, lambda word: re.findall(r"^([\w.+]+=)[\w' -]+:\d+$", word)):
        if len(parts := list(run)) > 1 and start:
            parts = [f"{start[0]}{{{','.join(part.removeprefix(start[0]) for part in parts)}}}"]
        yield from parts


def _arguments(command: str, words: list[str]) -> argparse.Namespace:
    parser = _Parser(prog=f"farkle {command}", add_help=False, allow_abbrev=False)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("-c", "--cfg", choices=["job", "hydra", "all"])
    parser.add_argument("-p", "--package")
    parser.add_argument("-i", "--info", nargs="?", const="all", choices=_INFO)
    parser.add_argument("-r", "--run", action="store_true")  # the default
    parser.add_argument("--resolve", action="store_true")  # --cfg always resolves
    parser.add_argument("-cd", "--config-dir", type=Path)
    parser.add_argument("-cn", "--config-name")
    return parser.parse_intermixed_args(list(_rejoined(words)))


def _prepare_tracking(command: str, arguments: argparse.Namespace) -> None:
    """MLflow takes longer to load than many a job to run, so the sidecar begins while this process loads its own."""
    from evolve.runs.mirror import is_tracked
    from evolve.runtime.sidecar import SIDECAR
    from evolve.runtime.store import import_slim_mlflow

    is_idle = arguments.cfg or arguments.info or "track=false" in arguments.overrides
    if is_tracked(command, None, in_sweep=False) and not is_idle:
        SIDECAR.prepare(import_slim_mlflow)


def dispatch(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if not words or words[0] in ("-h", "--help"):
        print(overview())
    elif words[0] == "--version":
        from importlib.metadata import version

        print(f"farkle-lab {version('farkle-lab')}")
    elif (arguments := _arguments(check_name(words[0]), words[1:])).help:
        print(command_help(words[0]))
    else:
        _prepare_tracking(words[0], arguments)
        # numba only checks SciPy's version, and our configs are no attrs classes.
        with hidden("scipy", "attr"):
            from evolve.cli.execute import execute_command
        return execute_command(words[0], arguments)
    return 0


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Our matrices are tiny, and idle threads of the linear algebra library would take cores from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    catch_signals()
    # Collecting while large libraries are imported, and again at exit, would be a quarter of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        return dispatch(sys.argv[1:])
    except UserError as error:
        from evolve.runtime.uris import without_password

        print(without_password(f"Error: {error}").strip(), file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"Error: {error.filename or 'the system refused'}: {error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        return 128 + int(getattr(interrupt, "number", signal.SIGINT))
