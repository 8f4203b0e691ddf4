import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.farkle.personas.classic import Custom
from evolve import api
from evolve.files.persona_file import Player, persona_text, read_player
from evolve.files.write import write_text
from evolve.output.csv_file import write_csv
from evolve.settings.rules import preset, read_rules, rules_text
from tests.engine.farkle import strategies
from tests.support import farkle_json, read_csv

FILES = {
    "p1": "kind: custom\nthreshold: 450\nlead_modifier: 10000\nrisk_dice: 2\n",
    "rules": "extends: kcd\ntarget: 10000\nmin_bank: 300\nending: final_round\n",
    "pool": "members:\n  - risk-averse\n  - player: greedy\n    weight: 1.5\n  - {player: risky, weight: 10000}\n",
}
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "upper case": lambda text: text.upper().encode(),
    "fenced": lambda text: f"```yaml\n{text}```\n".encode(),
    "full width": lambda text: text.replace("kcd", "ｋｃｄ").encode(),
    "dashes": lambda text: text.replace("_", "-").encode(),
    "quoted numbers": lambda text: re.sub(r"[\d.]+", r'"\g<0>"', text).encode(),
    "spaced thousands": lambda text: text.replace("10000", "10 000").encode(),
    "no-break space": lambda text: text.replace("10000", "10\u00a0000").encode(),
    "decimal comma": lambda text: text.replace("1.5", "1,5").replace("450", "450,0").encode(),
    "code page comment": lambda text: f"# šampión\n{text}".encode("cp1250"),
}


def outcome(key, content):
    Path("file.yaml").write_bytes(content)
    if key == "pool":
        result = api.run("grade", "rules.target=300", pool="file.yaml", habits=0)
        return result["opponents"], result["pool_win_share"]
    result = api.run("play", seed=1, **{key: "file.yaml"})
    return result["throws"], result["rules"]


@pytest.mark.parametrize("key", FILES)
def test_a_file_as_people_save_it_gives_the_same_result(key):
    clean = outcome(key, FILES[key].encode())
    for way, save in SAVED_AS.items():
        assert outcome(key, save(FILES[key])) == clean, way


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target: 1,000\n", "line 1: target: 1,000 is ambiguous"),
        ("target: 1,500\n", "it could be 1500 or 1.5; write 1500"),
        ("target: 500\nTarget: 600\n", "line 2: Target is given twice"),
        ("min_bank: 0\ntaget: 600\n", "line 2: taget is not a setting. Did you mean target?"),
        ("version: 4\n", "Upgrade farkle-lab"),
        ("extends: house.yaml\n", "loop"),
        ("target: ${oc.env:HOME}\n", "${oc.env:HOME}"),
        ("target: !!python/object/apply:print [1]\n", "data only"),
        ("target: " + "[" * 500 + "]" * 500, "levels of nesting"),
        ("a: &a [1]\nb: [" + "*a, " * 300 + "]", "aliases"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=range(11),
)
def test_an_unclear_file_is_refused_with_its_place(text, message):
    Path("house.yaml").write_text(text)
    with pytest.raises(api.UserError, match=re.escape(message)) as refusal:
        api.run("rules", rules="house.yaml")
    assert "house.yaml" in str(refusal.value)


def test_a_name_in_a_file_is_never_expanded():
    Path("house.yaml").write_text("name: ${oc.env:HOME}\n")
    assert api.run("rules", rules="house.yaml")["rules"]["name"] == "${oc.env:HOME}"


def test_paths_may_hold_spaces_and_accents_and_are_relative_to_their_file():
    write_text(Path("moje složka/šampion (1).yaml"), FILES["p1"])
    write_text(Path("moje složka/пул.yaml"), "members: [greedy, šampion (1).yaml]\n")
    write_text(Path("moje složka/stůl.yaml"), "target: 500\nsingle_five: 55\n")
    result = farkle_json("tournament", "pool=moje složka/пул.yaml", "rules=moje složka/stůl.yaml", "games=10")
    assert {each["name"] for each in result["standings"]} == {"greedy", "šampion (1)"}
    assert read_csv(Path(result["output_dir"], "standings.csv"))[0]["rules"] == "stůl (single_five 55)"


@settings(max_examples=60)
@given(strategies.personas, strategies.rules(), st.text(max_size=20))
def test_every_file_that_we_write_reads_back(persona, rules, remark):
    read = read_player(write_text(Path("p.yaml"), persona_text(Player("p", persona, {"remark": f"a{remark}z"}), rules)))
    assert read == Player("p", persona)
    assert read_rules(write_text(Path("r.yaml"), rules_text(rules))) == rules


_PIECES = [
    *"[]{}:,-#&*!|>'\"%@\t\n 0.e",
    "<<: ",
    "\n  ",
    "null",
    "1e999",
    "nan",
    "9" * 5000,
    "\0",
    "é",
    "---\n",
    "kind: ",
    "../",
]
_EDITS = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(_PIECES)), min_size=1, max_size=4)


@settings(max_examples=400)
@given(st.sampled_from(["persona", "expert", "rules", "pool"]), _EDITS)
def test_no_edit_of_a_file_gives_a_traceback(kind, edits):
    from evolve.settings.common import Farkle
    from evolve.settings.players import Roster
    from evolve.settings.pool import PoolSettings, read_pool

    expert = persona_text(Player("p", strategies.EXPERT), preset("default")).partition("version")[2]
    text = {"persona": FILES["p1"], "expert": f"version{expert}"}.get(kind) or FILES[kind]
    for at, cut, piece in edits:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + cut :]
    path = write_text(Path("edited.yaml"), text)
    names = {name: {"kind": "max-score"} for name in ("risk-averse", "greedy", "risky")}
    with contextlib.suppress(api.UserError):
        if kind == "pool":
            roster = Roster(Farkle(rules=preset("default"), endgame=True, turn_limit=10, personas=names))
            assert read_pool(PoolSettings("p", (), file=str(path)), roster)
        elif kind == "rules":
            assert read_rules(path).target > 0
        else:
            assert read_player(path).persona.style(preset("default"), 50).bank_at.shape[1] == 7


def test_csvs_open_in_excel_and_keep_names_as_text():
    rows = [{"name": "=cmd()", "other": "Žluťák; a,b", "share": 0.25, "gene": -200}]
    assert (
        write_csv(Path("a.csv"), rows, "semicolon").read_bytes().decode()
        == '\ufeffname;other;share;gene\r\n\'=cmd();"Žluťák; a,b";0,25;-200\r\n'
    )
    assert read_csv(write_csv(Path("b.csv"), rows, "comma")) == [
        {"name": "'=cmd()", "other": "Žluťák; a,b", "share": "0.25", "gene": "-200"}
    ]


def test_the_least_persona_file_loads():
    least = write_text(Path("least.yaml"), "kind: custom\nthreshold: 450\nlead_modifier: 200\nrisk_dice: 2\n")
    assert read_player(least).persona == Custom(450, 200, 2)


@pytest.mark.parametrize(
    ("written", "pattern"),
    [("1-6", "123456"), ("1 – 5", "12345"), ("6-2", "23456"), ("1-1", "11"), ("1 6", "16"), ("1-3-5", "135")],
)
def test_two_faces_with_a_dash_are_a_straight(written, pattern):
    Path("house.yaml").write_text(f"melds: {{{written}: 1500}}", encoding="utf-8")
    assert read_rules(Path("house.yaml")).patterns == {pattern: 1500}


@pytest.mark.parametrize("values", ["[1,000, 400, 600, 800, 1000]", "[1,000,400,600,800,1000]", "[1,500, 4, 6, 8, 10]"])
def test_the_comma_of_a_thousand_is_never_taken_for_that_of_a_list(values):
    Path("house.yaml").write_text(f"melds:\n  aaaa: {values}")
    for word in ("rules=house.yaml", f"rules.melds.aaaa={values}"):
        with pytest.raises(api.UserError, match=r"1,[05]00 is ambiguous"):
            api.run("rules", word)
    Path("house.yaml").write_text("melds:\n  aaaa: [50,400,600,800,1000,1200]")
    assert read_rules(Path("house.yaml")).patterns["aaaa"] == (50, 400, 600, 800, 1000, 1200)


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("members: greedy, risky", 1),
        ("greedy, risky", 1),
        ("greedy: 2\nrisky: 1", 2),
        ("version: 1\nmembers:\n  greedy: 2\n  risky: 1", 2),
        ("members:\n- greedy: 2,5\n- risky", 2.5),
    ],
)
def test_a_pool_as_people_jot_it_down(text, weight):
    opponents, _ = outcome("pool", text.encode())
    assert [(each["name"], each["weight"]) for each in opponents] == [("greedy", weight), ("risky", 1)]


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("rules", "melds:\n  aaa: 300\n\taaaa: 600\n", "line 3: this line is indented with a tab"),
        ("rules", "target: 500\n\tmin_bank: 300\n", "line 2: this line is indented with a tab"),
        ("rules", "melds:\n\taaa: 300\n  aaaa: 600\n", "line 2: this line is indented with a tab"),
        ("pool", "members:\n  - greedy\n\t- risky\n", "line 3: this line is indented with a tab"),
        ("pool", "risky: 1\ngreedy: 0\n", "line 2: .*weight: 0"),
    ],
)
def test_a_fault_in_the_layout_is_named(key, text, message):
    with pytest.raises(api.UserError, match=message):
        outcome(key, text.encode())
