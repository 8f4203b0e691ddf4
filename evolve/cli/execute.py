"""Running a command for the terminal: results on standard output, all else on standard error."""

import argparse
import contextlib
import json
import re
import sys

from engine.errors import UserError
from evolve.cli.first_use import watching_the_compiler
from evolve.cli.screen import TerminalWatcher, print_run, print_sweep
from evolve.commands import load
from evolve.files.schema import as_data
from evolve.files.write import shell_path, yaml_text
from evolve.launch import execute, prepare
from evolve.launch.plan import set_up
from evolve.runs.repeating import store_words
from evolve.runs.session import Session
from evolve.runtime.uris import without_password
from evolve.settings.compose import Launch, composer


def _print_config(launch: Launch, arguments: argparse.Namespace) -> None:
    """Answer --info, or --cfg with one document for each job."""
    with composer(launch) as hydra:
        if arguments.info:
            hydra.show_info(arguments.info)
            return
        for number, job in enumerate(hydra.jobs()):
            own = {"hydra": job.unresolved["hydra"]}
            shown = {"job": job.config, "hydra": own, "all": own | job.config}[arguments.cfg]
            for key in arguments.package.split(".") if arguments.package not in (None, "_global_") else ():
                if not isinstance(shown, dict) or key not in shown:
                    raise UserError(f"--package: {arguments.package} is not in the config")
                shown = shown[key]
            print(("---\n" if number else "") + without_password(yaml_text(as_data(shown))), end="")


def execute_command(name: str, arguments: argparse.Namespace) -> int:
    command = load(name)
    launch = Launch(name, arguments.overrides, arguments.multirun, arguments.config_dir, arguments.config_name)
    if arguments.run and arguments.multirun:
        raise UserError("--run contradicts -m. Leave one of them out.")
    if arguments.cfg or arguments.info:
        _print_config(set_up(command, launch), arguments)
        return 0

    plan, names_game = None, any(re.match(r"game(\.class)?=.*\.py:", each) for each in arguments.overrides)
    first_task = "Loading your game, and compiling it if it is new or has changed" if names_game else None
    try:
        # A user's class may print, and must not spoil the JSON.
        with (
            contextlib.redirect_stdout(sys.stderr),
            TerminalWatcher(first_task) as watcher,
            watching_the_compiler(watcher),
            Session(watcher) as session,
        ):
            plan = prepare(command, launch)
            result, failed = execute(plan, session)
    except KeyboardInterrupt:
        record = plan.record if plan else None
        again = (
            f" Continue with: farkle {name} resume={shell_path(record.folder)}"
            if record and record.folder.exists()
            else ""
        )
        print(f"Stopped.{again}", file=sys.stderr)
        raise

    if plan.output.format == "json":
        print(json.dumps(result, allow_nan=False))
    elif plan.launch.multirun:
        print_sweep(name, command, result, store_words(plan.output))
    else:
        print_run(command, result, store_words(plan.output))
    if failed:
        print("\n  ".join([f"Error: {len(failed)} of {len(plan.jobs)} jobs failed:", *failed]), file=sys.stderr)
    elif command.serve:
        # A server first says where it is, and then runs until it is stopped.
        sys.stdout.flush()
        command.serve(plan.jobs[0].job)
    return 1 if failed else 0
