"""Telling one state of the code from another."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path


def python_files(folder: Path | str, nested: bool = True) -> Iterator[str]:
    """In the order of their names. Every command lists some hundreds, for which pathlib is too slow."""
    for entry in sorted(os.scandir(folder), key=lambda each: each.name):
        if entry.name.endswith(".py"):
            yield entry.path
        elif nested and entry.name != "__pycache__" and entry.is_dir():
            yield from python_files(entry.path)


def digest(*files: str) -> str:
    return hashlib.sha256(b"".join(Path(name).read_bytes() for name in files)).hexdigest()
