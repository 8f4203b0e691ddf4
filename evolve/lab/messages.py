"""Messages as a page words them. It has controls where the command line has settings."""

import re

from evolve.files.wording import Worded
from evolve.lab.rules_form import form


def _labelled(setting: re.Match[str]) -> str:
    key, value = setting.groups()
    if key not in form():
        return setting[0]
    return f"“{form()[key].label}: {value}”" if value else f"“{form()[key].label}”"


def for_page(message: str | BaseException) -> str:
    """A rule goes by the label of its field. One that is followed by a colon is a place in a file."""
    own = message.args[0] if isinstance(message, BaseException) and message.args else message
    text = own.on_page if isinstance(own, Worded) else str(message)
    return re.sub(r"\brules\.(\w+)\b(?![:.]\S|:)(?:=(\w+))?", _labelled, text).replace("`optimal`", "optimal play")
