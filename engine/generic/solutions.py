"""Solutions of large games, kept beside their compiled code. One that cannot be read or written is solved again."""

import hashlib
import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

_VERSION = 1
_MOST_FILES = 2  # in a folder, since one can take hundreds of MB
_SUFFIX = ".solution"


def path_of(folder: Path, key: object) -> Path:
    return folder / (hashlib.sha256(repr((_VERSION, key)).encode()).hexdigest()[:32] + _SUFFIX)


def read(path: Path) -> list["memoryview[Any]"]:
    # The archive's checksums find damage, which can surface as almost any exception.
    with suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        arrays = [stored[name].data for name in stored.files]
        with suppress(OSError):
            os.utime(path)  # marks it as used
        return arrays
    return []


def write(path: Path, arrays: Sequence["memoryview[Any]"]) -> None:
    """Those that were used longest ago are deleted, and so is what a killed process left half written."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        older = sorted(path.parent.glob(f"*{_SUFFIX}"), key=os.path.getmtime, reverse=True)
        for each in older[_MOST_FILES - 1 :]:
            each.unlink()
        with (new := path.with_stem(uuid.uuid4().hex)).open("wb") as file:
            np.savez(file, *arrays)
        new.replace(path)
