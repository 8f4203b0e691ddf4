"""A log of games as people type it, with a row for each throw. Whether a row is possible is not judged here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import JOKER
from engine.farkle.patterns import Dice
from evolve.files import schema
from evolve.files.names import fold
from evolve.files.spreadsheet import Cells, Sheet, read_sheets

LOG_VERSION = 2
BETWEEN_SETS = " / "  # of several opponents
# Each column's other headings, which count only where its own name heads none.
_COLUMNS = {
    "game": "game_no game_nr game_number game_id match",
    "player": "name player_name who",
    "throw": "roll rolled thrown dice dice_thrown dice_rolled",
    "keep": "kept keeps held hold set_aside dice_kept",
    "bank": "banked banks stop",
    "turn": "turn_points",
    "me": "my_score",
    "opponent": "opponent_score",
}
_NUMBERS = ("turn", "me", "opponent", "seat", "me_farkles", "opponent_farkles", "offer")
_BY_SEAT = ("scores", "farkles", "opened")
_TRUTHS = ("take_over", "me_opened", "opponent_opened")
_TEXTS = ("triple", "kinds", "kinds_kept", "player_kinds", "opponent_kinds", "settings", "log_version")
_YES = "yes y true t 1 x bank banks banked b stop ✓ ✔ ☑ ✅ ja j wahr oui vrai si sí sì verdadero vero sim waar"
_NO = "no n false f 0 throw throwon roll rollon reroll continue on ✗ ✘ ☐ ❌ nein falsch non faux falso não nee onwaar"
_FARKLE = re.compile(r"(?i)\W*(farkled?|farkel|bust(ed)?|zilch|zonk)\W*")
_NOTHING = re.compile(rf"(?i)\W*(none|nothing|no|n/?a|nan|null|0)?\W*|{_FARKLE.pattern[4:]}")
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}\b)")  # points are whole, so 4.000 has one meaning
_NUMBERED = re.compile(r"(?i)(?:game)?[\s#]*0*(\d+)(?:[.,]0*)?:?")  # a game
_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")


class Place(NamedTuple):
    """Of a row. Places sort in the order of the file."""

    order: int  # among the throws
    number: int
    sheet: str  # if the log has several

    def __str__(self) -> str:
        return f"sheet {self.sheet}, row {self.number}" if self.sheet else f"row {self.number}"


class Reading(NamedTuple):
    faces: Dice  # none for a farkle whose dice were not noted, and for the answer to an offer alone
    keep: Dice


class Entry(NamedTuple):
    place: Place
    game: str | None  # None for a throw that was noted without its game, and empty if games have no names
    player: str
    # Several where commas stand between dice and between cells alike, and none if the row cannot be read.
    readings: list[Reading]
    bank: bool | None
    more: dict[str, Any]  # the other columns that are filled in


class Log(NamedTuple):
    entries: list[Entry]
    problems: list[tuple[Place, str]]


def _columns(cells: Cells) -> dict[str, int] | None:
    headings = [fold(re.sub(r"[(\[].*|[^\w\s-]", "", cell)) for cell in cells]
    known, columns = _COLUMNS | dict.fromkeys({*_NUMBERS, *_BY_SEAT, *_TRUTHS, *_TEXTS} - _COLUMNS.keys(), ""), {}
    for name, others in known.items():
        if found := [fold(each) for each in (name, *others.split()) if fold(each) in headings]:
            columns[name] = headings.index(found[0])
    return columns if {"throw", "keep"} <= columns.keys() else None


@lru_cache(maxsize=65536)
def faces_in(cell: str) -> Dice | None:
    """The faces in a cell such as `1 5 2`, `152` or `1,5,2`, or None if it holds anything else."""
    text = unicodedata.normalize("NFKC", cell).translate(_PIPS).upper().replace("JOKER", "J")
    if _NOTHING.fullmatch(text):
        return ()
    # A spreadsheet takes such a cell for a number, and may give it decimals.
    text = re.sub(r"AND|[\W_]", "", re.sub(r"^(\d+[.,]\d*?)0+$|[.,]0+$", r"\1", text))
    return tuple(JOKER if each == "J" else int(each) for each in text) if re.fullmatch("[1-6J]+", text) else None


@lru_cache(maxsize=256)
def _truth(cell: str, column: str) -> bool | None:
    word = re.sub(r"(?<=\d)[.,]0+$|[.!\ufe0f]", "", fold(cell))
    if word in (*_YES.split(), *_NO.split()):
        return word in _YES.split()
    if _NOTHING.fullmatch(cell):
        return None
    raise UserError(f"{column} is {cell[:40]!r}; write yes or no")


def _faces(cell: str, column: str) -> Dice:
    if (faces := faces_in(cell)) is not None:
        return faces
    if re.match(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|\d\d?[. -]+[A-Z][a-z]{2}\b", cell):
        raise UserError(f"{column} is {cell!r}, so the spreadsheet took the dice for a date. Type them as 152 or 1 5 2")
    raise UserError(f"{column} is {cell[:40]!r}; write faces from 1 to 6, as in 1 5 2")


def _spills(sheet: Sheet) -> bool:
    """Whether dice such as 1,5,2 were typed without quotes, so that they run over several cells."""
    at = sheet.columns["throw"]
    if not sheet.has_commas or sheet.columns["keep"] != at + 1:
        return False
    longer = (cells[at + 2 : at + 4] for _, cells in sheet.rows if len(cells) > max(len(sheet.header), at + 3))
    return any(faces_in(one) and (faces_in(two) or fold(two) in ("yes", "no", "y", "n")) for one, two in longer)


def _gathered(cells: Cells, at: int) -> tuple[Cells, list[Reading]]:
    """The row with one cell each for the throw and the keep, and every way to share its dice between those."""
    run: list[Dice] = []
    while at + len(run) < len(cells) and (faces := faces_in(cells[at + len(run)])):
        run.append(faces)
    rest, readings = cells[at + len(run) :], []
    for cut in range(1, len(run) + 1):
        thrown, kept = (sum(part, ()) for part in (run[:cut], run[cut:]))
        if not Counter(kept) - Counter(thrown) and (kept or not any(rest[:1])):
            readings.append(Reading(thrown, kept))
    is_farkle = not any(rest[:2])
    return ([*cells[:at], cells[at], "", *rest[is_farkle:]], readings) if len(run) > 1 and readings else (cells, [])


def _reading(row: dict[str, str], is_offer: bool) -> Reading:
    faces = _faces(row["throw"], "throw")
    if not (faces or is_offer or any(_FARKLE.fullmatch(row.get(name, "")) for name in ("throw", "keep", "bank"))):
        raise UserError("the throw is missing")
    return Reading(faces, faces if fold(row["keep"]) == "all" else _faces(row["keep"], "keep"))


def _by_seat(cell: str, column: str) -> list[Any]:
    """The values in a cell such as `[4000,650,0]` or `4,000 650 0`."""
    parts = re.findall(r"[^\s\[\];:/]+", cell)
    parts = [_THOUSANDS.sub("", each.strip(",")) for each in parts] if parts[1:] else "".join(parts).split(",")
    return [_truth(each, column) if column == "opened" else schema.read_value(int, each, column) for each in parts]


def _has_scores(sheet: Sheet) -> bool:
    return {"me", "opponent"} <= sheet.columns.keys() or {"scores", "seat"} <= sheet.columns.keys()


def _more(row: dict[str, str], is_loose: bool) -> dict[str, Any]:
    """In a whole game, columns of scores are only notes."""
    more: dict[str, Any] = {name: row[name] for name in _TEXTS if row.get(name)}
    more |= {name: truth for name in _TRUTHS if row.get(name) and (truth := _truth(row[name], name)) is not None}
    numbers = {name: _THOUSANDS.sub("", row[name]) for name in _NUMBERS if is_loose and row.get(name)}
    more |= {name: schema.read_value(int, text, name) for name, text in numbers.items()}
    more |= {name: _by_seat(row[name], name) for name in _BY_SEAT if is_loose and row.get(name)}
    is_table = "scores" in more or "me" not in row
    if is_loose and (missing := [x for x in (("scores", "seat") if is_table else ("me", "opponent")) if x not in more]):
        needs = "all scores and the player's seat" if is_table else "both scores"
        raise UserError(f"{missing[0]} is empty; a throw without its game needs {needs}")
    return more


def _entries(sheet: Sheet, name: str, log: Log) -> Iterator[Entry]:
    """An empty cell for the game or the player, as under merged cells, repeats the one above."""
    columns, spills, game, player = sheet.columns, _spills(sheet), "", ""
    has_scores = _has_scores(sheet)
    for number, written in sheet.rows:
        cells, readings = _gathered(written, columns["throw"]) if spills else (written, [])
        row = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
        is_offer = has_scores and row.get("offer", "").isdigit()
        if not (faces_in(row["throw"]) or is_offer) and (cells[0].startswith(("#", "//")) or _columns(cells)):
            continue
        if not (is_offer or any(row.get(name, "").strip("-=_:–— ") for name in ("throw", "keep", "bank"))):
            # A line of its own may number the game or name the player, or be a remark.
            game = row["game"] if _NUMBERED.fullmatch(row.get("game", "")) else game
            player = row.get("player") or player
            continue
        is_placed = "game" not in row or any(map(row.get, ("me", "opponent", "scores")))
        is_loose = has_scores and not row.get("game") and is_placed
        game, player, place = (
            row.get("game") or game,
            row.get("player") or player,
            Place(len(log.entries), number, name),
        )
        entry = Entry(place, None if is_loose else game, player or "player", [], None, {})
        try:
            if not player and not is_loose:
                raise UserError("the player is missing")
            more, bank = _more(row, is_loose), _truth(row.get("bank", ""), "bank")
            entry = entry._replace(readings=readings or [_reading(row, is_offer and is_loose)], bank=bank, more=more)
        except UserError as error:
            log.problems.append((place, str(error)))
        yield entry


def _check_header(sheet: Sheet, path: Path) -> None:
    for name in ("bank", "turn" if _has_scores(sheet) and "game" not in sheet.columns else "player"):
        if name not in sheet.columns:
            raise UserError(f"{path}: the column {name} is missing. The header has {', '.join(sheet.header)[:200]}.")
    for name, at in sheet.columns.items():
        if name in _COLUMNS and [*map(fold, sheet.header)].count(fold(sheet.header[at])) > 1:
            raise UserError(f"{path}: two columns are headed {sheet.header[at]}. Rename the one that is not meant.")


def read_log(path: Path, code_page: str) -> Log:
    """Names that differ only in letter case, spaces or dashes are one, and keep their first spelling."""
    if not (sheets := read_sheets(path, _columns, code_page)):
        raise UserError(f"{path}: no row is the header of a log, which has the columns game, player, throw, keep, bank")
    log, players, games = Log([], []), dict[str, str](), dict[str, str]()

    def spelled(name: str, known: dict[str, str]) -> str:
        return known.get(key := fold(name).rstrip(".") or name) or known.setdefault(
            key, schema.label(" ".join(name.split()))
        )

    for sheet in sheets:
        _check_header(sheet, path)
        name = schema.label(sheet.name) if len(sheets) > 1 else ""
        for entry in _entries(sheet, name, log):
            schema.check_version(entry.more.get("log_version"), LOG_VERSION, "log")
            if (game := entry.game) is not None:
                numbered = _NUMBERED.fullmatch(game)
                game = spelled(f"{name} {numbered[1] if numbered else game}".strip(), games)
            log.entries.append(entry._replace(game=game, player=spelled(entry.player, players)))
    if not log.entries:
        raise UserError(f"{path}: there is no throw below the header")
    return log
