"""A user's own Python, named as `file.py:Name` or `package.module:Name`.

Only the command line and the user's own config folder may name code; data files never reach this module.
A file's text travels with the reference, so a worker on another machine runs the very same code.
"""

import hashlib
import importlib
import inspect
import re
import sys
import traceback
import types
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files.names import suggestion
from evolve.files.text import exists, read_text, user_path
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

    @classmethod
    def named(cls, reference: str) -> "UserCode":
        """Read the code and check that it loads."""
        if not (match := _REFERENCE.fullmatch(reference)):
            raise UserError(f"{reference!r} does not name code; write file.py:Name")
        origin, name = match.groups()
        path = user_path(origin if origin.endswith(".py") else origin.replace(".", "/") + ".py")
        is_file = origin.endswith(".py") or (exists(path) and not is_shipped(reference))
        code = cls(str(path.resolve()), name, read_text(path)) if is_file else cls(origin, name, None)
        code.load()
        return code

    def __str__(self) -> str:
        return f"{self.origin}:{self.name}"

    def load(self) -> Any:
        try:
            module = _module(self.origin, self.source)
        except Exception as error:
            raise UserError(f"{self.origin} cannot be loaded: {type(error).__name__}: {error}") from None
        if not hasattr(module, self.name):
            own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise UserError(f"{self.origin} defines no {self.name}. {suggestion(self.name, own) if own else ''}")
        return getattr(module, self.name)


@cache
def _module(origin: str, source: str | None) -> types.ModuleType:
    if source is None:
        return importlib.import_module(origin)
    module = types.ModuleType(f"user_code_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    module.__file__ = origin
    sys.modules[module.__name__] = module
    # Last on the path, so that its neighbours can be imported but cannot shadow anything.
    if (folder := str(Path(origin).parent)) not in sys.path:
        sys.path.append(folder)
    exec(compile(source, origin, "exec"), vars(module))
    return module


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
        raise UserError(
            f"{located(written)}{written} names a class, but a file is data and runs no code. "
            f"Name it on the command line, with {instead}"
        )


@contextmanager
def blaming(codes: Iterable[UserCode]) -> Iterator[None]:
    """Turn a failure in a designer's code into a message that names the line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if not (known := list(codes)):
            raise
        files = {inspect.getfile(_module(code.origin, code.source)) for code in known}
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.filename in files]
        frame, whose = (own[-1], "") if own else (frames[-1], f" (while playing {', '.join(map(str, known))})")
        raise CodeError(f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}{whose}") from None
