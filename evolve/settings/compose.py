"""The one module that talks to Hydra: from overrides to one plain config for each job."""

import copy
import itertools
import math
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from engine.errors import UserError
from evolve.files.names import find, suggestion
from evolve.files.text import exists, read_text, user_path
from evolve.files.user_code import names_code
from evolve.settings.common import Config
from evolve.settings.overrides import literal, safe_override
from evolve.settings.shipped import CONF, options

MOST_JOBS = 10_000
# Their keys depend on the game, so the command checks them, and a value replaces whatever was there.
_OPEN_GROUPS = ("game", "space", "ideal")
# Reads a user's file as an option of a config group.
FileReader = Callable[[Path], Mapping[str, Any]]
_shipped_bases: dict[str, dict[tuple[str, ...], DictConfig]] = {}
_hydra = threading.RLock()  # Hydra's state is global


class Composed(NamedTuple):
    config: Config
    swept: dict[str, Any]


@dataclass
class Launch:
    """One invocation: a single job, or a sweep."""

    command: str
    overrides: Sequence[str] = ()
    multirun: bool = False
    config_dir: Path | None = None
    config_name: str | None = None
    file_groups: Mapping[str, FileReader] = field(default_factory=dict)
    ignored: Sequence[str] = ()  # settings that are accepted although they have no bearing
    folder: Path | None = None  # from hydra.run.dir or hydra.sweep.dir


def flatten(data: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in data.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) and value else {f"{prefix}{key}": value}
    return flat


def _literally(data: Any) -> Any:
    if isinstance(data, Mapping):
        return {str(key): _literally(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_literally(value) for value in data]
    return literal(str(data)) if isinstance(data, str) else data


def _text(value: Any) -> Any:
    """An override's value as the user meant it."""
    if isinstance(value, QuotedString | str):
        return (
            OmegaConf.create({"text": getattr(value, "text", value)}).text
            if "\\${" in str(value)
            else getattr(value, "text", value)
        )
    return [_text(item) for item in value] if isinstance(value, list) else value


class _Composer:
    def __init__(self, launch: Launch) -> None:
        self.launch, self.store = launch, ConfigStore.instance()
        self.parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        self.bases: dict[tuple[str, ...], DictConfig] = {}
        self.files: dict[tuple[str, Path], str] = {}
        self.own_keys = re.findall(r"(?m)^(\w+): +[^#\s]", read_text(CONF / f"{launch.command}.yaml"))
        if launch.config_dir:
            self.register_folder(launch.config_dir)

    def register_folder(self, folder: Path) -> None:
        """Hydra would stumble over an encoding, and silently prefer a shipped file of the same name."""
        if not folder.is_dir():
            raise UserError(f"--config-dir: there is no folder {folder}")
        for path in [*folder.glob("*.yaml"), *folder.glob("*/*.yaml")]:
            relative = path.relative_to(folder)
            if (CONF / relative).exists() and not (CONF / relative).samefile(path):
                raise UserError(f"{path} has the name of a shipped config file, and would be ignored. Rename it.")
            group, text = relative.parent.name, read_text(path)
            if group == "rules" and not re.search(r"(?m)^defaults:", text):
                continue  # a house rules file, read when it is chosen
            try:
                node = OmegaConf.create(text)
            except (yaml.YAMLError, OmegaConfBaseException, AssertionError) as error:
                raise UserError(f"{path}: this is not valid YAML: {' '.join(str(error).split())}") from None
            package = re.match(r"\s*(?:#.*\n)*?#\s*@package\s+(\S+)", text)
            self.store.store(path.stem, node, group or None, package[1] if package else None)

    def options(self, group: str) -> list[str]:
        own = options(group, self.launch.config_dir) if self.launch.config_dir else []
        return options(group) + own if group != "common" else []

    def parse(self, override: str) -> Override:
        try:
            return self.parser.parse_override(safe_override(override))
        except HydraException:
            raise UserError(
                f"{override} cannot be read. Write key=value or key=[a,b], and check the brackets."
            ) from None

    def choose(self, override: Override) -> str:
        """A group's option by name, or a file registered as one."""
        group, choice = override.key_or_group, _text(override.value())
        if override.is_delete() or choice is None:
            return str(override.input_line)
        path, reader = user_path(str(choice)), self.launch.file_groups.get(group)
        if known := find(str(choice), self.options(group)):
            if known in options(group) or f"{known}.yaml" in self.store.repo.get(group, {}):
                return f"{override.get_key_element()}='{known}'"
            path = Path(self.launch.config_dir or "", group, f"{known}.yaml")
        if not reader or not (exists(path) or (group == "game" and names_code(str(choice)))):
            what = "no option and no file" if reader else "not an option"
            raise UserError(f"{group}: {choice!r} is {what}. {suggestion(str(choice), self.options(group))}")
        if (group, path) not in self.files:
            name = self.files[group, path] = f"file-{len(self.files)}"
            self.store.store(name, _literally(reader(path)), group)
        return f"{override.get_key_element()}={self.files[group, path]}"

    def is_group(self, override: Override) -> bool:
        key = override.key_or_group
        if key in self.own_keys:
            return False  # `objective` is a value of one command, and a group of another
        return bool(self.options(key) or key in self.launch.file_groups) and not isinstance(override.value(), dict)

    def base(self, overrides: Sequence[Override], with_hydra: bool = False) -> DictConfig:
        lines = tuple(self.choose(each) if self.is_group(each) else str(each.input_line) for each in overrides)
        name = self.launch.config_name or self.launch.command
        # Composing takes most of a short call's time, so what only shipped files went into is kept.
        bases = self.bases if self.files or self.launch.config_dir else _shipped_bases.setdefault(name, {})
        if with_hydra or lines not in bases:
            try:
                made = compose(name, list(lines), return_hydra_config=with_hydra)
            except HydraException as error:
                raise self.explain(error, overrides) from None
            if with_hydra:
                return made
            bases[lines] = made
        return bases[lines]

    def explain(self, error: HydraException, overrides: Sequence[Override]) -> UserError:
        if match := re.match(r"Could not override '([^']*)'", str(error)):
            groups = [each for each in overrides if self.is_group(each) and each.key_or_group != match[1]]
            return self.unknown(match[1], self.base(groups))
        return UserError(" ".join(str(error).split("\n\n")[0].split()))

    def unknown(self, key: str, config: DictConfig) -> UserError:
        known = flatten(_plain(config, resolve=False))
        near = [name for name in known if not name.startswith("personas.") or key.startswith("personas.")]
        hint = suggestion(key, near, listed=False)
        hint = f"{hint} " if hint.startswith("Did") else ""
        command = self.launch.command
        return UserError(f"{key} is not a setting of {command}. {hint}See `farkle {command} --help`.")

    def job(self, fixed: Sequence[Override], swept: Sequence[Override]) -> Composed:
        # Composing is slow, so plain values are set on a copy of one composition.
        everything = [*fixed, *swept]
        values = [each for each in everything if _is_plain_value(each) and not self.is_group(each)]
        config = copy.deepcopy(self.base([each for each in everything if each not in values]))
        for each in values:
            group = each.key_or_group.partition(".")[0]
            if group in self.launch.ignored and group not in config:
                continue
            try:
                if group in _OPEN_GROUPS and group in config:
                    OmegaConf.update(config, each.key_or_group, each.value(), merge=False, force_add=True)
                    continue
                OmegaConf.update(
                    config,
                    each.key_or_group,
                    each.value(),
                    merge=not isinstance(each.value(), dict)
                    or isinstance(OmegaConf.select(config, each.key_or_group), DictConfig),
                )
            except (OmegaConfBaseException, AssertionError, TypeError, ValueError):
                raise self.unknown(each.key_or_group, config) from None
        return Composed(_plain(config), {each.key_or_group: _text(each.value()) for each in swept})

    def apply_hydra_settings(self, overrides: list[Override]) -> list[Override]:
        """Honour the `hydra.*` settings that make sense here, and return the job's own overrides."""
        launch, own = self.launch, [each for each in overrides if not each.is_hydra_override()]
        if len(own) == len(overrides) and not launch.config_dir:
            return own
        for each in overrides:
            if each.is_hydra_override() and not re.match(
                r"hydra\.(mode|run\.dir|sweep\.dir|sweeper\.params)", each.key_or_group
            ):
                raise UserError(
                    f"{each.key_or_group} is not supported: jobs run one after another on one Ray cluster. "
                    "Of Hydra's own settings, use hydra.mode, hydra.run.dir, hydra.sweep.dir or hydra.sweeper.params."
                )
        single = [each for each in overrides if not each.is_sweep_override()]
        hydra = self.base([each for each in single if each.is_hydra_override() or self.is_group(each)], True).hydra
        launch.multirun |= "MULTIRUN" in str(hydra.mode)
        place = hydra.sweep if launch.multirun else hydra.run
        if not re.match(r"(outputs|multirun)/\$\{now:%Y-%m-%d\}/", _plain(place, resolve=False)["dir"]):
            launch.folder = Path(place.dir)
        given = {each.key_or_group for each in own}
        params = (hydra.sweeper.params or {}) if launch.multirun else {}
        return [self.parse(f"{key}={value}") for key, value in params.items() if key.lstrip("+") not in given] + own

    def jobs(self) -> Iterator[Composed]:
        overrides = self.apply_hydra_settings([self.parse(each) for each in self.launch.overrides])
        axes = []
        for each in overrides:
            if each.is_sweep_override():
                key = each.get_key_element()
                if not self.launch.multirun:
                    raise UserError(
                        f"{key} has several values. Add -m to sweep over them; write a list as {key}=[a,b], "
                        "and a number without commas."
                    )
                values = itertools.islice(each.sweep_string_iterator(), MOST_JOBS + 1)
                axes.append([self.parser.parse_override(f"{key}={value}") for value in values])
        if not 1 <= math.prod(map(len, axes)) <= MOST_JOBS:
            raise UserError(f"A sweep needs 1 to {MOST_JOBS:,} jobs. Check its ranges, or split it.")
        fixed = [each for each in overrides if not each.is_sweep_override()]
        for swept in itertools.product(*axes):
            yield self.job(fixed, swept)


def _is_plain_value(override: Override) -> bool:
    return override.type.name == "CHANGE"


def _plain(config: DictConfig, resolve: bool = True) -> Config:
    plain: Any = OmegaConf.to_container(config, resolve=resolve)
    return dict(plain)


@contextmanager
def _composer(launch: Launch) -> Iterator[_Composer]:
    with _hydra, initialize_config_dir(str(CONF), version_base="1.3"):
        store = ConfigStore.instance()
        before = {name: dict(entry) if isinstance(entry, dict) else entry for name, entry in store.repo.items()}
        try:
            yield _Composer(launch)
        except (OmegaConfBaseException, HydraException) as error:
            raise UserError(f"The settings cannot be put together: {str(error).splitlines()[0]}") from None
        finally:
            store.repo = before


def each_job(launch: Launch, use: Callable[[Composed], None]) -> None:
    """Hand over each job as soon as it is composed, so that a bad one stops a long sweep at once."""
    with _composer(launch) as composer:
        for job in composer.jobs():
            use(job)
