"""Writing files whole or not at all."""

import json
import os
import re
import shlex
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from engine.errors import UserError
from evolve.files.text import exists

_BUSY_SECONDS = 5.0 if os.name == "nt" else 0.0


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Make a failure to write name this file. A full disk names none by itself."""
    try:
        yield
    except OSError as error:
        if error.errno and (not error.filename or str(error.filename).endswith(".tmp")):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def _replace(new: Path, path: Path) -> None:
    """Put a file in its place. Windows refuses that while anyone reads the old one, so wait for them."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            new.replace(path)
            return
        time.sleep(0.02)
    new.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once it has been written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        with naming(path):
            yield temporary
            _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> Path:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")
    return path


def write_json(path: Path, data: Any) -> Path:
    """These files are a run's record, so they reach the disk before they replace the old ones."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.write(json.dumps(data, indent=1) + "\n")
        file.flush()
        os.fsync(file.fileno())
    return path


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Short lists of numbers stay on one line, and text that our reader would tidy is quoted."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_list(self, data: Any) -> Any:
        numbers = all(isinstance(item, int | float) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=numbers)

    def represent_str(self, data: str) -> Any:
        quoted = re.search("^[“„«‘‚]|^(?i:null)$", data)
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"' if quoted else None)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)


def yaml_text(data: Any, comment: str = "") -> str:
    heading = "".join(f"# {line}".rstrip() + "\n" for line in comment.splitlines())
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    if re.search("[\u00a0\u202f\ufffd\u2028\u2029]", text):
        text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=10_000)  # escaped, so they read back
    return heading + text


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    """For a file that the user named."""
    if exists(path) and path.is_dir():
        raise UserError(f"{path} is a folder; name a file")
    if exists(path) and not overwrite:
        raise UserError(f"{path} exists. Choose another name, or add overwrite=true to replace it.")


def time_stamp() -> str:
    """A name for a new folder."""
    return datetime.now().strftime("%Y-%m-%d_%H-%M-%S_%f")


def file_name(text: str, most: int = 60) -> str:
    """Part of a file name that is safe on every system, and as a value on the command line."""
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:most] or "unnamed"


def short_path(path: Path) -> str:
    """Relative to the current folder, if it lies below that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def shell_word(text: str) -> str:
    """`text` as one word of a command that the user can paste."""
    if os.name == "nt":
        return text if re.fullmatch(r"[\w.:\\/=-]+", text) else f'"{text}"'
    return text if re.fullmatch(r"[\w.:/=,-]+", text) else shlex.quote(text)


def shell_path(path: Path) -> str:
    return shell_word(short_path(path))
