"""The source that Hydra reads config folders through.

It differs from Hydra's own in three ways. A file is read as our other files are, so `0450` is 450 and `10.000` is
ambiguous. An option's name may be spelled loosely. And for some groups, the path of a user's file is an option too.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf

from evolve.files.names import find, fold
from evolve.files.schema import DOTTED, Dotted
from evolve.files.text import exists, read_text, user_path
from evolve.files.user_code import names_code
from evolve.files.yaml_data import Text, parse
from evolve.settings.overrides import literal
from evolve.settings.shipped import CONF, options, shipped_text

# Reads a user's file as an option of a config group.
FileReader = Callable[[Path], Mapping[str, Any]]
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,30})((?:\.\d+)?(?:[eE][-+]?\d+)?)")


def mapped(data: Any, value: Callable[[Any], Any], key: Callable[[Any, Any], str] = lambda key, _: str(key)) -> Any:
    if isinstance(data, Mapping):
        return {key(name, item): mapped(item, value, key) for name, item in data.items()}
    return [mapped(item, value, key) for item in data] if isinstance(data, list | tuple) else value(data)


@dataclass
class Reading:
    """What one launch has read. Hydra keeps only values, so this remembers how and where they were written."""

    readers: Mapping[str, FileReader]
    values: list[str]  # settings that are no groups here, although a folder may have their name
    folders: list[Path] = field(default_factory=list)
    places: dict[str, list[tuple[Text, Any]]] = field(default_factory=dict)  # the users' keys, with their values
    spellings: dict[str, str] = field(default_factory=dict)
    dotted: set[float] = field(default_factory=set)

    def typed(self, data: Any) -> Any:
        """Give numbers and truths their types. Any other spelling stays text, for the settings' reader to judge."""
        if not isinstance(data, Text) or data.quoted:
            return str(data) if isinstance(data, str) else data
        if number := _NUMBER.fullmatch(data):
            self.dotted |= {float(data)} if DOTTED.fullmatch(data) else set()
            return float(data) if number[2] else int(data)
        return {"true": True, "false": False}.get(data.casefold(), str(data))

    def placed(self, key: Text, value: Any) -> str:
        name = self.spellings.get(key, str(key))
        self.places.setdefault(name, []).append((Text(name).at(key.where), mapped(value, self.typed)))
        return name

    def restored(self, config: Any) -> Any:
        """The config with the file and line of each key that a user's file set, and with numbers like 10.000 marked."""
        return mapped(
            config,
            lambda value: Dotted(value) if isinstance(value, float) and value in self.dotted else value,
            lambda key, value: next((text for text, written in self.places.get(key, ()) if written == value), key),
        )

    def respell(self, config: Any) -> bool:
        """Learn that `Target` in a user's file means the `target` beside it. Returns whether anything was learned."""
        if not isinstance(config, dict):
            return False
        first = {fold(key): key for key in reversed(config)}
        new = {key: first[fold(key)] for key in config if key != first[fold(key)] and key in self.places}
        known = len(self.spellings)
        self.spellings |= new
        return len(self.spellings) > known or any(map(self.respell, config.values()))


class Source(FileConfigSource):
    def __init__(self, reading: Reading, provider: str, path: str) -> None:
        super().__init__(provider, path)
        self.reading, self.folder = reading, Path(self.path)
        if self.folder not in reading.folders:
            reading.folders.append(self.folder)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def _named_file(self, config_path: str) -> Path | None:
        """The user's file, if this is a group and a path that no option is named like."""
        group, _, choice = config_path.partition("/")
        if group not in self.reading.readers or not choice:
            return None
        is_option = any(find(choice, options(group, folder)) for folder in self.reading.folders)
        path = user_path(choice)
        return path if not is_option and (exists(path) or (group == "game" and names_code(choice))) else None

    def _option(self, config_path: str) -> Path | None:
        group, _, name = config_path.removesuffix(".yaml").rpartition("/")
        known = find(name, options(group, self.folder)) if not Path(group).is_absolute() else None
        return self.folder / group / f"{known}.yaml" if known else None

    def is_group(self, config_path: str) -> bool:
        return config_path not in self.reading.values and super().is_group(config_path)

    def is_config(self, config_path: str) -> bool:
        return bool(self._named_file(config_path) or self._option(config_path))

    def load_config(self, config_path: str) -> ConfigResult:
        reading, group, named = self.reading, config_path.partition("/")[0], self._named_file(config_path)
        path = named or self._option(config_path)
        assert path
        is_shipped = self.folder == CONF
        text = "" if named else shipped_text(path) if is_shipped else read_text(path)
        is_house_rules = path.parent == self.folder / "rules" and not re.search(r"(?m)^(defaults:|#\s*@package)", text)
        if named or (is_house_rules and not is_shipped):
            data = mapped(reading.readers[group](path), lambda each: literal(each) if isinstance(each, str) else each)
        else:
            written = parse(text, str(path), empty={})
            data = mapped(written, reading.typed) if is_shipped else mapped(written, reading.typed, reading.placed)
        header = self._get_header_dict(re.sub(r"(?m)^(--- *|```\w* *|#(?!\s*@).*)$", "", text))
        return ConfigResult(self.provider, self.full_path(), OmegaConf.create(data), header)
