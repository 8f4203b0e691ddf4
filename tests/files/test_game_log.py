"""A log gives the same throws however it was typed or saved."""

import csv
import datetime
import io
import re
from pathlib import Path

import openpyxl
import pytest

from engine.errors import UserError
from evolve.files.game_log import read_log

CLEAN = """game,player,throw,keep,bank
1,Zoë,1 5 2 3 3 6,1 5,no
1,Zoë,2 2 2 4,2 2 2,yes
1,South,2 3 4 6 6 3,,
2,South,1 1 1 2 3 4,1 1 1,yes
"""
THROWS = [
    ("1", "Zoë", (1, 5, 2, 3, 3, 6), (1, 5), False),
    ("1", "Zoë", (2, 2, 2, 4), (2, 2, 2), True),
    ("1", "South", (2, 3, 4, 6, 6, 3), (), False),
    ("2", "South", (1, 1, 1, 2, 3, 4), (1, 1, 1), True),
]


def dice(change):
    return re.sub(r"\d( \d)+", lambda found: change(found[0].split()), CLEAN)


def read(content, code_page="cp1252"):
    Path("log.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_log(Path("log.csv"), code_page)


def throws(log):
    assert not log.problems
    return [(each.game, each.player, *each.readings[0], bool(each.bank)) for each in log.entries]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in csv.reader(rows.splitlines()) if isinstance(rows, str) else rows:
            sheet.append([int(cell) if str(cell).isdigit() else {"yes": True}.get(cell, cell or None) for cell in row])
    book.save(saved)
    return saved.getvalue()


FORMS = {
    "clean": CLEAN,
    "Excel's CSV": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "\ufeffsep=;\n" + dice("/".join).replace(",", ";").replace("/", ","),
    "title and gaps": "Friday's games, at home\n\n,,,,\n" + CLEAN.replace("yes\n", "yes\n\n,,,,\npizza\n"),
    "an empty first column": re.sub("(?m)^(?=.)", ",", CLEAN),
    "capitals": CLEAN.replace("game,player,throw,keep,bank", "Game #,PLAYER, Roll ,Kept (dice),Bank?")
    .replace("yes", "YES")
    .replace("1,Zoë,2", "1,zoë ,2"),
    "notes": CLEAN.replace("bank\n", "bank,notes\n").replace("no\n", 'no,"bold,\nvery bold"\n'),
    "a repeated header": CLEAN.replace("2,South", "Game,Player,Throw,Keep,Bank\n2,South"),
    "a total": CLEAN + "Total,,,,2\n",
    "merged cells": CLEAN.replace("1,Zoë,2", ",,2").replace("1,South", ",South"),
    "a line for each game": CLEAN.replace("2,South", "Game 2\n,South"),
    "digits": dice("".join),
    "floats": re.sub(r"(\d),", r"\1.0,", dice("".join)),
    "quoted commas": dice(lambda faces: f'"{",".join(faces)}"'),
    "lists": dice(lambda faces: f'"[{", ".join(faces)}]"'),
    "dashes": dice("-".join).replace(",,", ",-,-"),
    "pips": dice(lambda faces: "".join("⚀⚁⚂⚃⚄⚅"[int(each) - 1] for each in faces)),
    "crosses": CLEAN.replace("yes", "x").replace(",no", ",").replace("3,,", "3,farkle,"),
    "ones and zeros": dice("".join).replace("yes", "1").replace("no", "0"),
    "workbook": workbook(About="Our games", Log="Friday\n\n" + dice("".join)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_throws(form):
    assert throws(read(FORMS[form])) == THROWS


def test_bare_commas_leave_the_readings_that_the_number_of_dice_settles():
    entries = read(dice(",".join)).entries
    assert [bool(each.bank) for each in entries] == [each[-1] for each in THROWS]
    for entry, (_, _, faces, keep, _) in zip(entries, THROWS, strict=True):
        assert [each for each in entry.readings if len(each.faces) == len(faces)] == [(faces, keep)]


def test_each_sheet_has_its_own_games_and_rows():
    log = read(workbook(May=CLEAN, June="Title\n" + CLEAN))
    assert [(each.game, str(each.place)) for each in log.entries[3:5]] == [
        ("May 2", "sheet May, row 5"),
        ("June 1", "sheet June, row 3"),
    ]


def test_names_stay_text():
    names = ["007", "1e3", "'=1+1", "TRUE", "NA"]
    rows = "".join(f"1,{name},234,,\n" for name in names)
    log = read("game,player,throw,keep,bank\n" + rows)
    assert [each.player for each in log.entries] == ["007", "1e3", "=1+1", "TRUE", "NA"]
    assert len(read("player,throw,keep,bank\nSum,1,1,no\nSum,2,,\n").entries) == 2
    assert read(CLEAN.replace("Zoë", "Зоя").encode("cp1251"), "cp1251").entries[0].player == "Зоя"


def test_scores_may_have_marks_between_thousands():
    (entry,) = read('turn;me;opponent;throw;keep;bank\n1.300;4,000;"6 500";15;all;y\n').entries
    assert (entry.game, entry.more) == (None, {"turn": 1300, "me": 4000, "opponent": 6500})
    assert entry.readings == [((1, 5), (1, 5))]


def test_cells_that_cannot_be_read_are_all_named():
    rows = [*csv.reader(CLEAN.splitlines())]
    rows[1][2], rows[2][4], rows[3][2], rows[4][3] = datetime.date(2002, 1, 5), "maybe", "2 3 7", "#REF!"
    problems = {place.number: text for place, text in read(workbook(Log=rows)).problems}
    for number, cause in {2: "for a date", 3: "'maybe'; write yes or no", 4: "'2 3 7'", 5: "#REF!"}.items():
        assert cause in problems[number]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no row is the header"),
        (CLEAN.split("\n")[0], "no throw below the header"),
        (CLEAN.replace("bank", "x"), "the column bank is missing"),
        (CLEAN.replace("bank", "bank,Keep"), "two columns are headed keep"),
        (CLEAN.replace(",no", ',no,"oops'), "row 2: a cell starts with a quote"),
        (CLEAN.replace("bank", "bank,log_version").replace(",no", ",no,3"), "format version 3"),
        (b"PK\x03\x04 and no more", "workbook cannot be read"),
    ],
)
def test_a_file_that_is_no_log_is_refused(content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)
