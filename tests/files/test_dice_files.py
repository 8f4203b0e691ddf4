"""Dice as people name them: the catalogue, a file of their own, sets and inventories."""

import subprocess
import sys
from pathlib import Path

import pytest

from engine.errors import UserError
from engine.farkle.die import ORDINARY, Die
from evolve import api
from evolve.files.catalogue import Catalogue, read_dice_file
from evolve.files.dice_lists import read_set
from evolve.files.inventory import inventory_data, read_inventory
from tests.support import ROOT

SHIPPED = Catalogue()


def saved(text, name="dice.yaml", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def owned(written):
    return {die.id: count for die, count in read_inventory(written, SHIPPED).items()}


def test_the_catalogue_is_listed_with_its_credit():
    result = api.run("dice", dice_file=saved("Mine: {weights: [3, 1, 1, 1, 2, 0], joker: yes}"))
    dice = {each["id"]: each for each in result["dice"]}
    assert len(dice) == 44
    assert "treyburn/farkle" in result["credit"]
    assert (dice["favourable"]["weights"], dice["favourable"]["joker"]) == ([6, 0, 1, 1, 6, 4], False)
    assert {key for key, each in dice.items() if each["joker"]} == {"balatro", "devils-head", "tengri", "Mine"}
    assert [key for key, each in dice.items() if each["own"]] == ["Mine"]


def test_every_die_goes_by_its_id_and_its_name_in_any_case():
    for die in SHIPPED.dice:
        for name in (die.id, die.id.upper(), die.name, die.name.lower().replace("'", "’")):
            assert SHIPPED.die(name, "key") == die


def test_a_die_under_a_shipped_name_replaces_that_die():
    for die in set(SHIPPED.dice) - {ORDINARY}:
        mine = Catalogue(read_dice_file(Path(saved(f"{die.name}: [9, 8, 7, 6, 5, 4]"))).dice)
        assert len(mine.dice) == len(SHIPPED.dice)
        assert mine.find(die.id) == mine.find(die.name) == Die(die.id, (9, 8, 7, 6, 5, 4), name=die.name)


def test_a_command_without_dice_does_not_read_the_catalogue():
    code = "from evolve import api; from evolve.files.catalogue import shipped; api.run('card'); "
    done = subprocess.run([sys.executable, "-c", code + "assert not shipped.cache_info().misses"], cwd=ROOT)
    assert done.returncode == 0


@pytest.mark.parametrize(
    "written",
    [["lucky", "LUCKY", "Lucky die", "odd", "odd", "pie"], {"lucky": 3, "odd": "2", "pie": 1}, "3 lucky, 2x odd, pie"],
)
def test_a_set_keeps_its_order(written):
    assert [die.id for die in read_set(written, SHIPPED, "p1_dice")] == ["lucky"] * 3 + ["odd"] * 2 + ["pie"]


@pytest.mark.parametrize(
    "text",
    [
        "lucky: 2\naranka: 1\ndevils-head: 3\n",
        "version: 1\ndice:\n  Lucky Die: 2\n  ARANKA: 1\n  Devil's head die: 3\n  pie: 0\n",
        "[lucky, aranka, lucky, devils-head, devils-head, devils-head]",
        "- lucky\n- Aranka’s die\n- lucky\n- 3x devils_head  # from Trosky\n",
        "- {id: lucky, count: 2}\n- name: Aranka's die\n- devils-head: 3\n",
        "- id: lucky\n  count: 2\n- id: aranka\n- id: devils head\n  count: 3\n",
        "Lucky die x2\r\n\r\nAranka's die\r\n3 Devil's head dice\r\n",
        "1. lucky (2)\n2. aranka\n3. devils-head × 3",
        "lucky, lucky, aranka, 3 devils-head",
        "Lucky die:2\nAranka's die:1\nDevil's head die:3",
        'Die;Count\n"Lucky die";2\naranka;1\n;\ndevils-head;3;\n',
        "count,,die\n2.0,,Lucky die\n1,,aranka\n3,,devils-head\n",
        "name\tquantity\nlucky\t2\naranka\t1\ndevils-head\t3\n",
        "My dice:\nlucky 2\naranka\ndevils-head 3",
        "My dice:\n- lucky x2\n- aranka\n- devils-head x3",
        "* Lucky die: 2\n* aranka: 1\n* devils-head: 3",
        "1. Lucky die: 2\n2. aranka: 1\n3. devils-head: 3",
        "lucky: 2, aranka: 1, devils-head: 3",
        "# id, name, count\nversion: 1  # or, name\nlucky: 2\naranka: 1\ndevils-head: 3",
        "lucky,2\naranka\ndevils-head,3",
        'Henry\'s bag,,\nItem,How many,Notes\nlucky,2,"odd, pie"\n#odd,1\naranka,1\ndevils-head,3,[x]\nTotal,6,',
        "id,name\n1,lucky\n2,lucky\n3,aranka\n4,devils-head\n5,devils-head\n6,devils-head",
        "#;Type;Name;Qty\n1;loaded;lucky;2\n2;loaded;aranka;1\n3;joker;devils-head;3\n4;loaded;odd;0",
        "| die | count |\n|---|---|\n| Lucky die | 2 |\n| aranka | 1 |\n| devils-head | 3 |",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_inventory_as_people_type_it(text, encoding):
    assert owned(saved(text, encoding=encoding)) == {"lucky": 2, "aranka": 1, "devils-head": 3}


def test_an_inventory_may_bring_its_own_dice_and_is_stored_whole():
    found = read_inventory(saved("mine: {weights: [2, 1, 1, 1, 2, 0], count: 2}\nordinary: 1"), SHIPPED)
    assert found == {Die("mine", (2, 1, 1, 1, 2, 0)): 2, ORDINARY: 1}
    assert read_inventory(inventory_data(found), SHIPPED) == found


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("lucky: 1\nlucki: 2", "line 2: inventory: 'lucki' is no known die. Did you mean lucky"),
        ("lucky\n\n2 wieghted", "line 3: inventory: 'wieghted' is no known die. Did you mean weighted"),
        ("lucky: -1", "line 1: inventory: -1 is no number of lucky dice"),
        ("lucky: 1.5", "line 1: .*lucky: 1.5 is not a whole number"),
        ("lucky: many", "line 1: .*lucky: 'many' is not a number"),
        ("lucky: 1\nLucky: 2", "line 2: Lucky is given twice"),
        ("Die,Count\nlucky,2\nodd,", "line 3: inventory: odd has no count"),
        ("lucky\t2\nodd\t", "line 2: inventory: odd has no count"),
        ("lucky 2\nodd:", "line 2: inventory: odd has no count"),
        ("#,Die\n1,lucky\n2,odd", "line 1: inventory: which column has the counts"),
        ("Die,Count\nlucky,2,odd,3", "line 2: inventory: this row has more cells than the header"),
        ("Aranka's die: {weights: [2, 1, 1, 1, 1, 1]}\naranka: 1", "two different dice have the id aranka"),
        ("mine: {weights: [2, 1, 1, 1, 1, 1]}\nMine die: {weights: [3, 1, 1, 1, 1, 1]}", "two different dice"),
        ("Painter's die", "Did you mean painter-b or painter-g or painter-r"),
        ("version: 2\nlucky: 1", "this inventory has format version 2"),
        ("# nothing yet", "dice.yaml: the file is empty"),
    ],
)
def test_a_wrong_inventory_is_refused_by_line(text, problem):
    with pytest.raises(UserError, match=problem):
        owned(saved(text))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("mine: [1, 1, 1, 1, 1]", r"line 1: mine.weights: needs six whole numbers"),
        ("a: [1, 1, 1, 1, 1, 1]\nmine: [1, 1, 1, 1, 1, -1]", r"line 2: mine.weights"),
        ("mine: [1, 1, 1, 1, 1, half]", r"line 1: mine.weights\[5\]: 'half' is not a number"),
        ("mine: [0, 0, 0, 0, 0, 0]", r"line 1: mine.weights: needs a weight above 0"),
        ("aranka: [1, 1, 1, 1, 1, 2]\nAranka's die: [2, 1, 1, 1, 1, 1]", r"line 2: the die aranka is given twice"),
        ("ordinary: [2, 1, 1, 1, 1, 1]", r"line 1: ordinary is always the fair die"),
    ],
)
def test_wrong_weights_are_named(text, problem):
    with pytest.raises(UserError, match=problem):
        read_dice_file(Path(saved(text)))


@pytest.mark.parametrize(
    "weights",
    [
        "[28.6, 14.3, 14.3, 14.3, 14.3, 14.3]",
        "[28.6%, 14.3%, 14.3%, 14.3%, 14.3%, 14.3%]",
        "28.6 % 14.3 % 14.3 % 14.3 % 14.3 % 14.3 %",
        "28,6; 14,3; 14,3; 14,3; 14,3; 14,3",
        "[28.572, 14.286, 14.286, 14.286, 14.286, 14.286]",
        "{weights: [0.286, 0.143, 0.143, 0.143, 0.143, 0.143]}",
    ],
)
def test_weights_may_be_chances(weights):
    assert read_dice_file(Path(saved(f"mine: {weights}"))).dice == (Die("mine", (2, 1, 1, 1, 1, 1)),)


@pytest.mark.parametrize("weights", ["[1.000, 500, 1, 1, 1, 1]", "[1.500, 500, 1, 1, 1, 1]"])
def test_a_weight_that_could_be_thousands_is_refused(weights):
    with pytest.raises(UserError, match=r"line 1: .* is ambiguous"):
        read_dice_file(Path(saved(f"mine: {weights}")))


def test_dice_go_by_their_other_usual_names_unless_the_user_has_taken_one():
    assert owned(["Normal die", "Fair", "Three die"]) == {"ordinary": 2, "trinity": 1}
    mine = Catalogue(read_dice_file(Path(saved("three: [1, 1, 9, 1, 1, 1]"))).dice)
    assert (mine.find("Three die").id, mine.find("trinity")) == ("three", SHIPPED.find("trinity"))
    assert next(each for each in api.run("dice")["dice"] if each["id"] == "balatro")["disputed"]
