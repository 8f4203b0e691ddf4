"""Help is the commented config itself, so it cannot fall out of step with the defaults."""

import re

from evolve.commands import COMMANDS
from evolve.settings.shipped import CONF, options, shipped_text

_FLAGS = """Options:
  -m, --multirun          sweep over every combination of key=a,b,c or "key=range(1,6)"
  --cfg job               print the resolved settings, and run nothing; also hydra or all, and --package KEY
  --info [WHAT]           print how Hydra composes them: defaults, defaults-tree, searchpath, plugins or config
  --config-dir FOLDER     also look there for your own options of a group
  --config-name NAME      start from NAME.yaml in that folder"""
_FILE_GROUPS = ("rules", "pool", "game", "ideal", "space", "deck")


def overview() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    return (
        "farkle-lab evolves Farkle playing styles, grades them against exact optimal play, and balances rules.\n\n"
        f"Usage: farkle <command> [key=value ...]\n\n{commands}\n\n"
        "Start with `farkle evolve -m rules.target=2000,5000,10000`. `farkle <command> --help` lists its settings."
    )


def _parts(name: str) -> tuple[str, list[str], str]:
    """A config file's opening comment, its defaults list and the rest."""
    text = shipped_text(CONF / f"{name}.yaml").replace("# @package _global_\n", "")
    match = re.match(r"((?:#.*\n)*)(?:defaults:.*\n((?:  - .*\n)*))?((?s:.*))", text)
    assert match is not None
    return re.sub(r"(?m)^# ?", "", match[1]), re.findall(r"- (.*)", match[2] or ""), match[3].strip()


def command_help(command: str) -> str:
    heading, defaults, own = _parts(command)
    sections = [own]
    for entry in defaults:
        group, _, chosen = entry.partition("#")[0].strip().partition(": ")
        if chosen:
            files = " or a file's path" if group in _FILE_GROUPS else ""
            sections.append(f"{f'{group}: {chosen}':<25} # {', '.join(options(group))}{files}")
            if group == "rules":
                own_rules = _parts("rules/default")[2].splitlines()[1:7]
                sections += [f"  {line.replace('  #', '#', 1)}" for line in own_rules]
                sections.append(f"{'  ...':<25} # the meld values: `farkle rules` lists them")
        elif group not in ("_self_", "common/pool"):
            sections.append(_parts(group)[2])
        if group == "pool":
            sections += _parts("common/pool")[2].splitlines()[2:4]
    if command == "evolve":
        sections.append(f"{'+experiment=NAME':<25} # with -m, a whole study: {', '.join(options('experiment'))}")
    settings = "\n".join(f"  {line}".rstrip() for line in "\n".join(sections).splitlines())
    lead = "Settings and their defaults. Change one with key=value, a nested one with outer.inner=value."
    return f"{heading}\n{lead}\n{settings}\n\n{_FLAGS}"
