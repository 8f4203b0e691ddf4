"""Messages as a page words them. It has controls where the command line has settings."""

import re

from engine.errors import SettingError
from evolve.files.wording import Worded
from evolve.lab.rules_form import form


def _labelled(setting: re.Match[str]) -> str:
    key, value = setting.groups()
    if not (field := form().get(key)):
        return setting[0]
    value = (value or "true").capitalize() if field.hint is bool else value
    return f"“{field.label}: {field.choices.get(value, value)}”" if value else f"“{field.label}”"


def _refusal(error: SettingError) -> str:
    key, _, pattern = error.key.partition(".")
    field, (advice, _, choice) = form()[key], error.problem.rpartition(" ")
    is_choice = field.has_words and choice in field.choices
    problem = f"{advice} “{field.choices[choice]}”" if is_choice else error.problem
    return f"{field.label} {pattern}".strip() + f": {problem}"


def for_page(message: str | BaseException) -> str:
    """A rule goes by the label of its field. One that is followed by a colon is a place in a file."""
    own = message.args[0] if isinstance(message, BaseException) and message.args else message
    text = own.on_page if isinstance(own, Worded) else str(message)
    if isinstance(message, SettingError) and message.key.partition(".")[0] in form():
        text = _refusal(message)
    return re.sub(r"\brules\.(\w+)\b(?![:.]\S|:)(?:=(\w+))?", _labelled, text).replace("`optimal`", "optimal play")
