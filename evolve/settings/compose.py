"""From a command line to one plain config for each job, composed and swept by Hydra."""

import copy
import itertools
import math
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl, get_overrides_dirname
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.hydra import Hydra
from hydra._internal.sources_registry import SourcesRegistry
from hydra._internal.utils import create_config_search_path
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from engine.errors import UserError
from evolve.files.names import suggestion
from evolve.files.schema import DOTTED, flatten
from evolve.files.text import user_path
from evolve.files.write import time_stamp
from evolve.runtime.uris import without_password
from evolve.settings.common import Config, draw_seed
from evolve.settings.hydra_settings import check_hydra_settings, check_same_sweep
from evolve.settings.origins import brought_settings
from evolve.settings.overrides import job_folder, literal, parse_override, value_of
from evolve.settings.pool import pool_option
from evolve.settings.rules import check_typed, rules_option
from evolve.settings.shipped import CONF, shipped_text
from evolve.settings.sources import FileReader, Reading, Source, mapped

MOST_JOBS = 10_000
# Their keys depend on the game or are patterns of dice, so the command checks them, and a new one needs no +.
_OPEN_GROUPS = ("game", "space", "ideal", "rules.melds")
_IMPLYING = ("game", "objective", "inventory")  # the settings that `Launch.implied_options` is given
_OF_NO_ORIGIN = ("balance", "lab")  # their players do not choose the rules
_hydra_lock = threading.RLock()  # Hydra's state is global


@dataclass
class Launch:
    """One invocation: a single job, or a sweep."""

    command: str
    overrides: Sequence[str] = ()
    multirun: bool = False
    config_dir: Path | None = None
    config_name: str | None = None
    file_groups: Mapping[str, FileReader] = field(default_factory=dict)  # besides rules and pool
    ignored: Sequence[str] = ()  # settings that are accepted although the command does not have them
    # The options of config groups that these settings imply. One that the user chooses goes first.
    implied_options: Callable[[Config], Mapping[str, str]] = lambda config: {}


class Composed(NamedTuple):
    """One job as Hydra composed it."""

    config: Config
    swept: dict[str, Any]
    given: list[str]  # the settings that the command line named
    folder: Path
    top: Path  # the sweep's folder, or else the job's own
    is_chosen: bool  # whether the user chose `top`
    unresolved: Config  # with Hydra's own settings
    notes: list[str]


def _plain(config: DictConfig, resolve: bool = False) -> Config:
    plain: Any = OmegaConf.to_container(config, resolve=resolve, enum_to_str=True)
    return dict(plain)


def _typed_bounds(config: Config, is_given: Callable[[str], bool]) -> Config:
    """Unless `widen` is asked for, it stops at the bounds that the user has given."""
    genome = config.get("genome")
    if (config.get("widen", False), config.get("firm_bounds")) != (None, None) or not isinstance(genome, dict):
        return {}
    bounds = (f"{gene}.{side}" for gene in genome.get("genes") or () for side in ("low", "high"))
    typed = [each for each in bounds if is_given(f"genome.genes.{each}")]
    return {"firm_bounds": typed} if typed else {}


def _check_config_dir(folder: Path) -> None:
    if not folder.is_dir():
        raise UserError(f"--config-dir: there is no folder {folder}")
    for shipped in CONF.rglob("*.yaml"):
        own = folder / shipped.relative_to(CONF)
        if own.exists() and not own.samefile(shipped) and shipped.parent.name != "experiment":
            raise UserError(f"{own} has the name of a shipped config file. Rename it.")


class Composer:
    def __init__(self, launch: Launch, reading: Reading) -> None:
        self.launch, self.reading, self.name = launch, reading, launch.config_name or launch.command
        search_path = create_config_search_path(None)
        search_path.prepend("main", f"file://{CONF}")
        if launch.config_dir:
            _check_config_dir(launch.config_dir)
            search_path.prepend("command-line", f"file://{launch.config_dir.absolute()}")
        self.loader = ConfigLoaderImpl(search_path)
        self.hydra = Hydra(launch.command, self.loader)  # which also registers ${hydra:} and ${now:}
        self._is_group = self.loader.repository.group_exists
        self._merged_once = lru_cache(maxsize=64)(self._merged)
        self.overrides = [self._parse(word) for word in launch.overrides]
        self.fixed = [each for each in self.overrides if not each.is_sweep_override()]
        self.master = self._compose(self.fixed, RunMode.MULTIRUN)
        check_hydra_settings(self.master.hydra, self.overrides, launch.multirun)
        launch.multirun |= self.master.hydra.mode == RunMode.MULTIRUN
        self._seed, self._default_folder = draw_seed(), ""

    def _parse(self, word: str) -> Override:
        numbers = re.split(r"[\s=,:()\[\]{}]+", word)
        self.reading.dotted |= {float(each) for each in numbers if DOTTED.fullmatch(each)}
        return parse_override(word, self.loader)

    def _is_ours(self, override: Override) -> bool:
        """Whether it may name a key that the config lacks, which Hydra would refuse."""
        key, is_whole = override.key_or_group, isinstance(override.value(), dict)
        is_open = any(key.startswith(f"{group}.") or (key == group and is_whole) for group in _OPEN_GROUPS)
        is_open |= key.startswith("genome.genes.") and key.count(".") == 2 and not is_whole  # a game's own gene
        is_ignored = key.partition(".")[0] in self.launch.ignored
        return is_ignored or (is_open and not override.is_add() and not override.is_delete())

    def _lines(self, overrides: Sequence[Override]) -> list[str]:
        """The overrides that Hydra applies."""
        return [str(each.input_line) for each in overrides if not self._is_ours(each)]

    def _options_in_files(self) -> set[str]:
        """The groups in which a user's config file chooses an option."""
        keys = (key for key, seen in self.reading.places.items() if any(type(value) is str for _, value in seen))
        return {re.split("[ /]", key)[-1] for key in keys}

    def _is_given(self, overrides: Sequence[Override], key: str) -> bool:
        """Whether the command line or a user's config file sets this key, or anything within it."""
        typed = flatten({each.key_or_group: each.value() for each in overrides})
        *outer, last = key.split(".")
        if outer:
            in_files = any(
                isinstance(value, dict) and last in value for _, value in self.reading.places.get(outer[-1], ())
            )
        else:
            in_files = key in self.reading.places or key in self._options_in_files()
        return in_files or any(f"{each}.".startswith(f"{key}.") for each in typed)

    def _implied(self, settings: Config, overrides: Sequence[Override]) -> list[str]:
        """Choose the options that these settings imply, in the groups where the user has chosen none."""
        chosen = {*(each.key_or_group for each in overrides), *self._options_in_files()}
        implied = self.launch.implied_options(settings).items()
        return [f"{group}={option}" for group, option in implied if group not in chosen]

    def _merged(self, lines: tuple[str, ...], mode: RunMode) -> DictConfig:
        return self.loader.load_configuration(self.name, list(lines), mode)

    def _is_value(self, override: Override) -> bool:
        """Whether it changes one of our settings after Hydra has merged the files."""
        chooses = self._is_group(override.key_or_group) and not isinstance(override.value(), dict)
        return not (chooses or override.is_hydra_override() or self._is_ours(override))

    def _overridden(self, implied: Sequence[str], overrides: Sequence[Override], mode: RunMode) -> DictConfig:
        """Merging the files takes most of the time, so the jobs of a sweep that choose the same ones share that."""
        if not self.launch.multirun:
            return self._merged((*implied, *self._lines(overrides)), mode)
        choices = self._lines([each for each in overrides if not self._is_value(each)])
        config = copy.deepcopy(self._merged_once((*implied, *choices), mode))
        self.loader._apply_overrides_to_config(list(filter(self._is_value, overrides)), config)
        return config

    def _load(self, overrides: Sequence[Override], mode: RunMode) -> DictConfig:
        """Hydra's defaults cannot depend on a value, so a config that implies an option is composed again with it."""
        try:
            config = self._overridden([], overrides, mode)
            given = {key: _plain(OmegaConf.masked_copy(config, [key])).get(key) for key in _IMPLYING}
        except HydraException:
            # An override may be of a key that only an implied option has.
            given = {each.key_or_group: each.value() for each in overrides if each.key_or_group in _IMPLYING}
            if not self._implied(given, overrides):
                raise
        return self._overridden(implied, overrides, mode) if (implied := self._implied(given, overrides)) else config

    def _compose(self, overrides: Sequence[Override], mode: RunMode = RunMode.RUN) -> DictConfig:
        for each in overrides:
            is_no_name = not each.is_delete() and not isinstance(each.value(), str | list | dict)
            if is_no_name and self._is_group(each.key_or_group) and not self._is_ours(each):
                raise UserError(f"{each.input_line}: this needs an option's name. Quote one that looks like a number.")
        try:
            config = self._load(overrides, mode)
        except HydraException as error:
            raise self._explain(error) from None
        except (AttributeError, AssertionError):  # how OmegaConf fails to add to a typed mapping that is null
            if not any(each.key_or_group.startswith("hydra.sweeper.params") for each in overrides):
                raise
            raise UserError("hydra.sweeper.params is for config files. Here, sweep with -m key=a,b.") from None
        if self.reading.places and self.reading.respell(_plain(config)):
            self._merged_once.cache_clear()
            return self._compose(overrides, mode)
        for each in filter(self._is_ours, overrides):
            key, value = each.key_or_group, each.value()
            if key.partition(".")[0] in config:
                merge = isinstance(value, dict) and OmegaConf.is_dict(OmegaConf.select(config, key))
                OmegaConf.update(config, key, value, merge=merge, force_add=True)
            elif key.partition(".")[0] not in self.launch.ignored:
                raise self._unknown(key)
        own, naming = [each for each in overrides if not each.is_hydra_override()], config.hydra.job.config
        config.hydra.overrides.task = [str(each.input_line) for each in own]
        public = [replace(each, input_line=without_password(str(each.input_line))) for each in own]
        config.hydra.job.override_dirname = get_overrides_dirname(public, **naming.override_dirname)
        return config

    def _explain(self, error: HydraException) -> UserError:
        if isinstance(error, MissingConfigException) and error.options:
            group, _, choice = re.sub("^hydra/", "hydra:", str(error.missing_cfg_file)).partition("/")
            what = "no option and no file" if group in self.reading.readers else "not an option"
            extra = " Install farkle-lab[launchers] for joblib and submitit." if group == "hydra:launcher" else ""
            return UserError(
                f"{group.replace(':', '/')}: {choice!r} is {what}. {suggestion(choice, error.options)}{extra}"
            )
        if key := re.match(r"Could not override '([^']*)'", str(error)):
            if self._is_group(key[1]) and (key[1] == "experiment" or not (CONF / key[1]).is_dir()):
                return UserError(f"{key[1]} is no default here. Add it with +{key[1]}=.")
            return self._unknown(key[1])
        return UserError(" ".join(f"{str(error).split('Config search path')[0]} {error.__cause__ or ''}".split()))

    def _unknown(self, key: str) -> UserError:
        groups = [each for each in self.fixed if each.key_or_group != key and self._is_group(each.key_or_group)]
        known = flatten(_plain(self.loader.load_configuration(self.name, self._lines(groups), RunMode.MULTIRUN)))
        is_farkle = all(each.value() == "farkle" for each in self.fixed if each.key_or_group == "game")
        unlikely = ("personas.", "hydra.") if is_farkle else ("personas.", "hydra.", "rules.", "custom.")
        rare = tuple(each for each in unlikely if not key.startswith(each))
        near = [name for name in known if not name.startswith(rare)]
        hint, command = suggestion(key, near, listed=False), self.launch.command
        of_the_game = "" if is_farkle or "." in key else f"If it is the game's own, write game.{key}=. "
        hint = f"{hint} " if hint.startswith("Did") else of_the_game
        return UserError(f"{key} is not a setting of {command}. {hint}See `farkle {command} --help`.")

    def show_info(self, what: str) -> None:
        """Print what Hydra's --info does."""
        self.hydra.show_info(what, self.name, self._lines(self.fixed))

    def _size(self, override: Override) -> int:
        """Count an override's values first, since the sweeper would list even an endless range."""
        key, line = override.get_key_element(), override.input_line
        if not override.is_sweep_override():
            return 1
        if not self.launch.multirun:
            raise UserError(
                f"{key} has several values. Add -m to sweep over them. If it takes a list, write {key}=[a,b], "
                "and write a number without commas."
            )
        if not override.is_discrete_sweep():
            raise UserError(f"{line}: an interval has no steps to sweep over. Use range(start,stop,step).")
        if (size := len(list(itertools.islice(override.sweep_string_iterator(), MOST_JOBS + 1)))) > MOST_JOBS:
            raise UserError(f"{line} has more than the limit of {MOST_JOBS:,} jobs. Check its range.")
        return size

    def _sweep(self) -> tuple[list[list[str]], list[str]]:
        """Each job's overrides, and the keys that are swept."""
        params = (self.master.hydra.sweeper.params or {}) if self.launch.multirun else {}
        overrides = [self._parse(f"{key}={value}") for key, value in params.items()] + self.overrides
        overrides = [each for each in overrides if not each.is_hydra_override()]
        sizes = {each.get_key_element(): self._size(each) for each in overrides}
        last = {each.get_key_element(): each for each in overrides}
        if not 1 <= math.prod(sizes.values()) <= MOST_JOBS:
            raise UserError(f"A sweep needs 1 to {MOST_JOBS:,} jobs. Check its ranges, or split it.")
        swept = [each.key_or_group for each in last.values() if each.is_sweep_override()]
        return BasicSweeper.split_arguments(overrides, None)[0], swept

    def _place(self, config: DictConfig, name: str) -> tuple[Path, Path, bool]:
        """Give the job its folder. Returns that, the launch's own folder, and whether the user chose the latter."""
        place = config.hydra.sweep if self.launch.multirun else config.hydra.run
        if not (is_chosen := not OmegaConf.is_missing(place, "dir")):
            usual = user_path(str(config.get("outputs"))) / self.launch.command / time_stamp()
            place.dir = self._default_folder = self._default_folder or literal(str(usual))
        if self.launch.multirun and OmegaConf.is_missing(place, "subdir"):
            place.subdir = name
        top = user_path(place.dir).absolute()
        folder = top / place.subdir if self.launch.multirun else top
        config.hydra.runtime.output_dir = literal(str(folder))
        return folder, top, is_chosen

    def _job(self, config: DictConfig, overrides: list[Override], keys: list[str], number: int, count: int) -> Composed:
        last = {each.key_or_group: each for each in overrides}
        swept = {key: value_of(last[key]) for key in keys}
        if config.get("seed", 0) is None and config.get("resume") is None:
            config.seed = self._seed  # one for a whole sweep, so that one number repeats it
        if self.launch.multirun:
            config.hydra.job.id = config.hydra.job.num = number
        config.hydra.mode = RunMode.MULTIRUN if self.launch.multirun else RunMode.RUN
        HydraConfig.instance().cfg = cast(Any, config)  # for ${hydra:...}; no copy, so it sees the folder too
        place = self._place(config, job_folder(swept, number + 1, count))
        plain, notes = self._resolved(config), list[str]()
        check_typed(plain, {key: each.value() for key, each in last.items() if not each.is_delete()})
        if self.launch.command not in _OF_NO_ORIGIN and plain.get("resume") is None:
            is_given = partial(self._is_given, overrides)
            brought, notes = brought_settings(plain, is_given)
            if settled := brought | _typed_bounds(plain, is_given):
                for key, value in mapped(
                    settled, lambda each: literal(each) if isinstance(each, str) else each
                ).items():
                    OmegaConf.update(config, key, value, merge=False, force_add=True)
                plain = self._resolved(config)
        return Composed(plain, swept, list(last), *place, _plain(config), notes)

    def _resolved(self, config: DictConfig) -> Config:
        own = OmegaConf.masked_copy(config, [key for key in map(str, config) if key != "hydra"])
        return dict(self.reading.restored(_plain(own, resolve=True)))

    def jobs(self) -> Iterator[Composed]:
        """Compose each job when it is asked for, so that a bad one stops a long sweep at once."""
        (jobs, keys), first = self._sweep(), None
        own = [each for each in self.overrides if each.is_hydra_override()]
        for number, words in enumerate(jobs):
            overrides, config = self.overrides, self.master
            if self.launch.multirun:
                overrides = [*own, *(parse_override(word, self.loader) for word in words)]
                config = self._compose(overrides)
            check_hydra_settings(config.hydra, own, self.launch.multirun)
            check_same_sweep(config.hydra, self.master.hydra)
            OmegaConf.copy_cache(first or config, config)  # so that ${now:} is the same in all jobs
            yield self._job(config, overrides, keys, number, len(jobs))
            first = config


@contextmanager
def composer(launch: Launch) -> Iterator[Composer]:
    """Set Hydra up for one launch, and leave it as it was: the caller may be a Hydra application too."""
    texts = map(shipped_text, [CONF / f"{launch.command}.yaml", *CONF.glob("common/*.yaml")])
    readers = {"rules": rules_option, "pool": pool_option, **launch.file_groups}
    reading = Reading(readers, re.findall(r"(?m)^(\w+): +[^#\s]", "".join(texts)))
    with _hydra_lock:
        version.setbase("1.3")
        create_config_search_path(None)  # which registers Hydra's own sources
        sources: dict[str, Any] = SourcesRegistry.instance().types
        before = sources["file"], HydraConfig.instance().cfg
        sources["file"] = partial(Source, reading)
        try:
            yield Composer(launch, reading)
        except (OmegaConfBaseException, HydraException) as error:
            raise UserError(f"The settings cannot be put together: {' '.join(str(error).split()[:40])}") from None
        finally:
            sources["file"], HydraConfig.instance().cfg = before
