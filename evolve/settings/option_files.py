"""Users' files that stand in for an option of a config group."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evolve.files import schema
from evolve.files.text import exists, user_path
from evolve.files.yaml_data import read_yaml
from evolve.settings.shipped import CONF, options


def option_path(group: str, written: Any, key: str, beside: Path | None = None) -> Path:
    """The file behind a shipped option's name, or a path relative to `beside`."""
    known = options(group)
    name = schema.read_choice(written, known, key, "no option and no file", lambda own: exists(user_path(own, beside)))
    return CONF / group / f"{name}.yaml" if name in known else user_path(name, beside)


def with_lines(config: Mapping[str, Any]) -> tuple[dict[str, Any], Path | None]:
    """A group's config and its `file`. Hydra drops line numbers, so what is unchanged is read from the file again."""
    rest = {key: value for key, value in config.items() if key != "file"}
    if config.get("file") is None:
        return rest, None
    path = Path(schema.read_value(str, config["file"], "file"))
    written = {key: (key, value) for key, value in schema.mapping(read_yaml(path)).items()}
    same = {key for key in written.keys() & rest.keys() if schema.as_data(written[key][1]) == rest[key]}
    return dict(written[key] if key in same else (key, value) for key, value in rest.items()), path.parent
