"""Text as editors really save it."""

import re
from pathlib import Path

from engine.errors import UserError

MOST_BYTES = 1_000_000
# Stands for bytes of a legacy code page. They are harmless in a comment, but we cannot know their letters.
UNREADABLE = "\ufffd"
# Latin-1 stands for every legacy code page, since any bytes are valid in it.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_be", "utf_16_le", "utf_32", "latin_1"]


def _check_size(data: bytes, source: str, most: int) -> None:
    if len(data) > most:
        raise UserError(f"{source}: the file is larger than the limit of {most:,} bytes")


def decode(data: bytes, source: str, most: int = MOST_BYTES, code_page: str = "ascii") -> str:
    """A file's bytes as text, with plain line endings. What is not Unicode is read in the `code_page`."""
    import charset_normalizer  # slow to import, and most commands read only the shipped files

    _check_size(data, source, most)
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # The library ranks readings as prose, and misjudges a file of two lines. Our keys are English words.
    found = max(readings, key=lambda each: (len(re.findall("[A-Za-z]{2}", str(each))), each.encoding != "latin_1"))
    text = data.decode(code_page, "replace") if found.encoding == "latin_1" else str(found)
    return re.sub("\r*\n|\r", "\n", text.rstrip("\0\x1a").replace("\ufeff", ""))


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path}: this is a folder or a device, not a file")
        with path.open("rb") as file:
            _check_size(data := file.read(most + 1), str(path), most)
    except OSError as error:
        raise UserError(f"{path}: the file cannot be read ({error.strerror})") from None
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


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
