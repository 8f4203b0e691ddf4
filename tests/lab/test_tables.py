"""Larger tables and loaded dice in Watch and Play."""

import re

from playwright.sync_api import expect

from engine.farkle.die import Die
from evolve import api
from evolve.files.catalogue import shipped
from evolve.lab.dice_faces import tags_for
from evolve.output.terminal import percent
from tests.lab.support import SEED, SIZES, TARGET
from tests.lab.test_play import make
from tests.lab.test_watch import drawn_throws, finish, told_throws
from tests.support import read_csv

MINE = "Weighted die", "Weighted die", "Balatro's die", "Balatro's die"
TAGS = {"weighted": "We", "balatro": "Ba", "odd": "Od", "ordinary": ""}
NAMES = {"weighted": "Weighted", "balatro": "Balatro's", "ordinary": "Ordinary"}
TAGGED = """rows => rows.map(row => ["", ".kept"].map(
    mark => [...row.querySelectorAll(".die" + mark)].map(die => die.ariaLabel[0] + die.innerText)
))"""


def tagged(faces, ids):
    return [f"{face}{TAGS[die]}" for face, die in zip(faces, ids, strict=True)]


@SIZES
def test_eight_players_with_their_own_dice_play_the_game_of_farkle_play(open_tab, size):
    tab = open_tab("watch", size)
    with tab.settings():
        tab.choose("Rules", "kcd")
        for number in range(3, 9):
            tab.press("Add a player")
            expect(tab.field(f"Player {number}")).to_be_visible()
        tab.choose("Player 8", "cautious")
        tab.press("Loaded dice")
        tab.choose_dice("Player 1", *MINE)
        tab.choose_dice("Player 3", "Odd die")
        tab.switch("Rotate the seats every game")
    tab.type("Game", 8)
    expect(tab.command()).to_contain_text("replay=8")
    finish(tab)
    told = tab.rerun()
    assert told["starter"] == "p8" and any("J" in throw["kept"] for throw in told["throws"])
    assert [(dice, sorted(kept)) for dice, kept in tab.find(".throw").evaluate_all(TAGGED)] == [
        (tagged(throw["dice"], throw["thrown"]), sorted(tagged(throw["kept"], throw["set_aside"])))
        for throw in told["throws"]
    ]
    expect(tab.find(".set.p1 .kind-of-die")).to_have_text(
        ["We2 × Weighted", "Ba2 × Balatro's, with a joker", "2 × Ordinary"]
    )
    expect(tab.find(".score .monitor-figure")).to_have_text([f"{score:,}" for score in told["scores"]])
    expect(tab.find(f".status.{told['result']}")).to_contain_text("wins")
    rows = read_csv(tab.download("Export CSV"))
    assert [(row["player"], int(row["p8_score"]), row["set_aside"]) for row in rows] == [
        (throw["player"], throw["scores"][7], ", ".join(throw["set_aside"])) for throw in told["throws"]
    ]
    assert tab.hidden_sideways() == []
    tab.reload()
    expect(tab.find(".throw")).to_have_count(len(told["throws"]))


@SIZES
def test_a_person_at_a_table_of_eight_has_the_throws_of_farkle_play(open_tab, size):
    tab = open_tab("play", size)
    tab.press("Players and dice")
    tab.choose("Players", "8")
    tab.choose("Opponent 7", "cautious")
    tab.press("Players and dice")
    tab.choose("You play", "second")
    settings = {"p1": "custom", "p2": "greedy", "p8": "cautious", "seats": "swap", "replay": 8, "seed": SEED}
    told = api.run("play", f"rules.target={TARGET}", "rules.players=8", **settings)
    expect(tab.find(".hand button")).not_to_have_count(0)
    expect(tab.command()).to_contain_text("seat=2")
    own = [throw for throw in told["throws"] if throw["turn_number"] == 2 and throw["kept"]]
    assert own
    for throw in own:
        expect(tab.command()).to_contain_text(f"dice=[{','.join(map(str, throw['dice']))}]")
        assert throw["kept"] in [each["keep"] for each in tab.rerun(".view", "games=2")["moves"]]
        make(tab, {"keep": throw["kept"], "bank": throw["action"] == "bank"})
    expect(tab.find(".turn.p3")).to_have_text("Turn 4 · greedy (p3)")
    drawn = drawn_throws(tab)
    assert drawn == told_throws(told)[: len(drawn)]
    for each in (*tab.find(".score").all(), tab.find(".hand")):
        expect(each).to_be_in_viewport(ratio=1)
    expect(tab.find(".score")).to_have_count(8)
    assert tab.hidden_sideways() == []


@SIZES
def test_with_loaded_dice_the_best_move_and_the_cost_are_those_of_farkle_advise(open_tab, size):
    tab = open_tab("play", size)
    with tab.settings():
        tab.type("Seed", 2)
    tab.press("Players and dice")
    tab.choose_dice("You", *MINE)
    tab.choose_dice("Opponent", "Odd die")
    tab.choose("Opponent", "optimal")
    tab.press("Players and dice")
    expect(tab.command()).to_contain_text(re.compile("(?=.*p1_dice)(?=.*p2_dice)"))
    advice = tab.rerun()
    expect(tab.find(".hand .kind")).to_have_text([NAMES[die] for die in advice["thrown"]])
    tab.press("Best move")
    expect(tab.find(".best td:nth-child(2)")).to_have_text([percent(move["win_share"]) for move in advice["moves"]])
    picked = tab.find(".hand button").evaluate_all("dice => dice.map(die => die.ariaPressed == 'true')")
    assert picked == [place in advice["places"] for place in range(1, 7)]

    # The same faces on other dice are another move, with a cost of its own.
    moves = [move for move in advice["moves"] if not move["bank"]]
    worse = next(move for at, move in enumerate(moves) if move["keep"] in [each["keep"] for each in moves[:at]])
    for place in set(worse["places"]) ^ set(advice["places"]):
        tab.find(".hand button").nth(place - 1).click()
    expect(tab.find(".hand [aria-pressed=true]")).to_have_count(len(worse["places"]))
    tab.press(f"Throw {worse['dice_left']} dice")
    tab.switch("Cost of my moves")
    expect(tab.find(".costs td").nth(3)).to_have_text(f"{100 * worse['cost']:.2f}")
    assert tab.hidden_sideways() == []
    assert tab.find(".costs [data-more*=right]").count() == 0


def test_a_persona_with_six_dice_is_refused_wherever_the_rules_have_five(open_tab):
    tab = open_tab()
    tab.upload("Player 2", "six.yaml", "kind: fixed\nthreshold: 500\nrisk_dice: 1\ndice: {odd: 6}")
    tab.go("Adviser")
    tab.choose("Champion", "six (uploaded)")
    expect(tab.find(".hand .kind")).to_have_count(6)
    tab.go("Rules")
    tab.choose("Dice", "5")
    expect(tab.command()).to_contain_text("rules.dice=5")
    for title in ("Adviser", "Play", "Watch"):
        tab.go(title)
        expect(tab.find(".view .notice")).to_contain_text("six has 6 dice (6 odd), but these rules are played with 5")
    expect(tab.button("Whole game")).to_be_disabled()
    tab.choose_dice("Player 2", "Odd die")
    finish(tab)
    assert drawn_throws(tab) == told_throws(tab.rerun())


def test_no_two_kinds_of_dice_have_the_same_tag():
    own = [Die(f"own-{number}", (1, 2, 3, 4, 5, 6), name=name) for number, name in enumerate(["X", "X", "<>", ""])]
    tags = tags_for([shipped().dice, tuple(own)])
    assert len(set(tags.values())) == len(shipped().dice) - 1 + len(own)
