"""A user's own Python, named as `file.py:Name` or `package.module:Name`.

Only the command line and the user's own config folder may name code; data files never reach this module.
"""

import inspect
import os
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files.names import suggestion
from evolve.files.text import exists, read_text, user_path
from evolve.files.user_modules import Neighbour, load_module, neighbours_of
from evolve.files.wording import advised
from evolve.files.write import short_path
from evolve.files.yaml_data import located

_REFERENCE = re.compile(r"(.+\.py|[^\W\d][\w.]*):([^\W\d]\w*)")


class CodeError(UserError):
    """The user's code crashed, which no search may take for an impossible setting."""


def names_code(text: str) -> bool:
    return bool(_REFERENCE.fullmatch(text)) and not exists(Path(text))


def is_shipped(reference: str) -> bool:
    return bool(re.fullmatch(r"evolve\.evolution\.genomes\.(?!py:)\w+:\w+", reference))


@dataclass(frozen=True)
class UserCode:
    origin: str  # an absolute path, or the name of an installed module
    name: str
    source: str | None
    neighbours: tuple[Neighbour, ...] = ()

    @classmethod
    def named(cls, reference: str) -> "UserCode":
        """Read the code and check that it loads."""
        if not (match := _REFERENCE.fullmatch(reference)):
            raise UserError(f"{reference!r} does not name code; write file.py:Name")
        origin, name = match.groups()
        path = user_path(origin if origin.endswith(".py") else origin.replace(".", "/") + ".py")
        is_file = origin.endswith(".py") or (exists(path) and not is_shipped(reference))
        if is_file:
            source, path = read_text(path), path.resolve()
            code = cls(str(path), name, source, neighbours_of(path.parent, source))
        else:
            code = cls(origin, name, None)
        code.load()
        return code

    def __str__(self) -> str:
        return f"{self.origin}:{self.name}"

    @property
    def files(self) -> list[str]:
        own = self.origin if self.source is not None else inspect.getfile(load_module(self.origin, None, ()))
        return [own, *(each.path for each in self.neighbours)]

    @property
    def texts(self) -> dict[str, str | bytes]:
        """By file."""
        own = Path(self.files[0]).read_bytes() if self.source is None else self.source
        return {self.files[0]: own} | {each.path: each.source for each in self.neighbours}

    @property
    def cache(self) -> Path:
        """For compiled code: beside the file, as Python's own, and never among the outputs, which people hand on."""
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        return Path(chosen, "games") if chosen else Path(self.files[0]).parent / "__pycache__"

    def load(self) -> Any:
        try:
            module = load_module(self.origin, self.source, self.neighbours)
        except (Exception, SystemExit) as error:
            lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == self.origin]
            where = f" (line {lines[-1]})" if lines else ""
            raise UserError(f"{self.origin} cannot be loaded: {_failure(error)}{where}") from None
        if not hasattr(module, self.name):
            own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise UserError(f"{self.origin} defines no {self.name}. {suggestion(self.name, own) if own else ''}")
        return getattr(module, self.name)


def _failure(error: BaseException) -> str:
    if type(error) is SystemExit:
        return f"it calls sys.exit({error.code!r}). Return or raise instead."
    return f"{type(error).__name__}: {error}"


def short_reference(code: UserCode | str) -> str:
    """How a command line names this code. Nothing is loaded."""
    origin, _, name = str(code).rpartition(":")
    return f"{short_path(Path(origin)) if origin.endswith('.py') else origin}:{name}"


def refuse_code(written: Any, instead: str) -> None:
    """For what was read from a data file. `instead` is the setting that may name a class."""
    if isinstance(written, Mapping | list):
        for item in written.values() if isinstance(written, Mapping) else written:
            refuse_code(item, instead)
    elif isinstance(written, str) and names_code(written):
        cause = f"{located(written)}{written} names a class, but a file is data and runs no code."
        on_page = "A class can be named only when the lab is started."
        raise UserError(advised(cause, f"Name it on the command line, with {instead}", on_page))


@contextmanager
def blaming(codes: Iterable[UserCode]) -> Iterator[None]:
    """Turn a failure in a designer's code into a message that names the line."""
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        if not (known := list(codes)):
            raise
        files = {file for code in known for file in code.files}
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.filename in files]
        frame, whose = (own[-1], "") if own else (frames[-1], f" (while playing {', '.join(map(str, known))})")
        raise CodeError(f"{frame.filename}, line {frame.lineno}: {_failure(error)}{whose}") from None
