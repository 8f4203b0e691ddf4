"""Where the shipped config is: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def shipped_text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def options(group: str, folder: Path = CONF) -> list[str]:
    return sorted(path.stem for path in (folder / group).glob("*.yaml"))
