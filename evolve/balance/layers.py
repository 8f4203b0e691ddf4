"""What space and ideal files have in common: each may extend a shipped one, and neither may name code."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from evolve.balance.cast import Cast
from evolve.files import schema
from evolve.files.names import fold
from evolve.files.user_code import refuse_code
from evolve.files.yaml_data import Text, located, read_sections, read_yaml
from evolve.settings.option_files import with_lines
from evolve.settings.shipped import CONF, options

LAYER_VERSION = 1
_FILES = {"space": ("a space", "life: 10..30"), "ideal": ("an ideal", "rounds: {median: 10}")}


def file_option(group: str, path: Path) -> dict[str, Any]:
    """What `space=<path>` or `ideal=<path>` puts into the config. Its keys are checked once the game is known."""
    data = read_sections(path, *_FILES[group])
    refuse_code(data, f"{group}.<key>=")
    return {**schema.as_data(data), "file": str(path)}


class Layers(NamedTuple):
    layers: list[Mapping[str, Any]]  # later ones win
    beside: Path | None

    def player(self, cast: Cast, written: Any, key: str) -> str:
        return cast.add(written, key, self.beside if isinstance(written, Text) else None)


def read_layers(group: str, config: Mapping[str, Any], usual: str | Mapping[str, Any]) -> Layers:
    """Read a config and all that it extends. `usual` is what `extends: auto` stands for."""
    data, beside = with_lines(config)
    layers: list[Mapping[str, Any]] = []
    while True:
        head, rest = schema.take(data, ("version", "extends"))
        schema.check_version(head.get("version"), LAYER_VERSION, f"{group} file")
        layers.insert(0, rest)
        if head.get("extends") is None:
            return Layers(layers, beside)
        known = schema.read_choice(head["extends"], options(group), f"{group}.extends", "not shipped")
        parent, usual = (usual, "none" if group == "space" else "fair") if known == "auto" else (known, usual)
        data = dict(read_yaml(CONF / group / f"{parent}.yaml") if isinstance(parent, str) else parent)


def leaves(data: Mapping[str, Any], inner: tuple[str, ...], prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Yield each dotted name, its value and where it stands. A mapping with one of the `inner` keys is a value."""
    for key, value in data.items():
        if isinstance(value, Mapping) and value and not {fold(str(each)) for each in value} & set(map(fold, inner)):
            yield from leaves(value, inner, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value, located(key, value)
