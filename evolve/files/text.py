"""Text as editors really save it."""

import codecs
import re
from pathlib import Path

from engine.errors import UserError

MOST_BYTES = 1_000_000
# Stands for bytes of a legacy code page. They are harmless in a comment, but we cannot know their letters.
UNREADABLE = "\ufffd"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    body = data.rstrip(b"\0")
    if body.count(0) > len(body) / 8:
        return "utf-16-be" if body[::2].count(0) > body[1::2].count(0) else "utf-16-le"
    return "utf-8"


def decode(data: bytes, source: str) -> str:
    if len(data) > MOST_BYTES:
        raise UserError(f"{source}: the file is larger than the limit of {MOST_BYTES:,} bytes")
    text = data.decode(_encoding(data), errors="replace").rstrip("\0\x1a")
    return re.sub("\r*\n|\r", "\n", text.replace("\ufeff", ""))


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path}: this is a folder or a device, not a file")
        with path.open("rb") as file:
            return decode(file.read(MOST_BYTES + 1), str(path))
    except OSError as error:
        raise UserError(f"{path}: the file cannot be read ({error.strerror})") from None


def exists(path: Path) -> bool:
    """As `Path.exists`, for any text that a user may have typed."""
    try:
        return path.exists()
    except (OSError, ValueError):
        return False


def user_path(text: str, beside: Path | None = None) -> Path:
    """A path as typed, relative to the folder `beside`. Backslashes from Windows work everywhere."""
    spellings = [(beside or Path()) / each for each in (text, text.replace("\\", "/"))]
    if beside is None and text.startswith(("~/", "~\\")):
        spellings.insert(0, Path.home() / text[2:])
    return next((path for path in spellings if exists(path)), spellings[0])
