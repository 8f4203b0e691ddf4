"""`farkle review`, on simulated logs."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from benchmarks.review import CLUB, taking_turns, write_log
from engine.errors import UserError
from engine.farkle.personas.classic import Custom
from evolve import api
from evolve.analysis.review.players import Tried
from evolve.analysis.review.pricing import priced
from evolve.cli.main import dispatch
from evolve.commands import load
from evolve.files.persona_file import read_player
from evolve.games.farkle.solutions import Solutions
from evolve.launch import prepare
from evolve.settings.compose import Launch
from tests.support import ROOT, read_csv, setup

SHORT, HEADER = "rules.target=1500", "game,player,throw,keep,bank\n"
PAIR = {name: CLUB[name] for name in ("East", "West")}
COURSE = "rules.piggyback=true rules.landing=exact rules.last_die_tries=2 rules.add_to_triple=true"


def checked(*words, text=None):
    if text:
        Path("log.csv").write_text(text, encoding="utf-8")
    return prepare(load("review"), Launch("review", ["log=log.csv", "seed=1", *words], False)).jobs[0].job


def priced_log(*words, text=None, games=None):
    return priced(checked(*words, text=text).games, Solutions(Path("outputs")), 1, games).games


def problems(text, *words):
    with pytest.raises(UserError) as error:
        checked(*words, text=text)
    return {int(row): cause for row, cause in re.findall(r"(?m)^  row (\d+): (.*)", str(error.value))}


def listed(faces):
    return f"[{','.join(map(str, faces))}]"


def cost_by_advise(decision, *words):
    game, move = decision.moment.game, decision.move
    position = [f"turn={game.start.turn * game.tables.unit}", f"seat={game.seat + 1}", f"scores={listed(game.scores)}"]
    asked = [f"offer={game.offer.dice}"] if game.offer else [f"dice={listed(game.dice)}"]
    asked += [f"triple={listed(game.view.triple)}"] if game.view.triple else []
    made = [*move.keep], move.bank, move.take_over
    moves = api.run("advise", *words, *position, *asked)["moves"]
    return next(x["cost"] for x in moves if (x["keep"], x["bank"], bool(x.get("take_over"))) == made)


def test_a_review_from_the_log_to_a_pool(capsys):
    names = {"=Zoë $1$": PAIR["East"], "<b>W/est": PAIR["West"]}
    write_log("log.csv", islice(taking_turns(names), 30), setup=setup(target=1500))
    found = api.run("review", SHORT, log="log.csv", out="friends", track=False)
    folder, (east, west) = Path(found["output_dir"]), found["players"]
    assert [east["name"], west["name"], west["nearest"]] == [*names, "combo-hunter"]
    assert east["genes_low"]["threshold"] <= 600 <= east["genes_high"]["threshold"]
    assert east["agreement"] > 0.88 > west["agreement"]
    moves = read_csv(folder / "moves.csv")
    for player in found["players"]:
        costs = [float(x["cost"]) for x in moves if x["cost"] and x["player"].lstrip("'") == player["name"]]
        assert (len(costs), sum(costs)) == pytest.approx((player["decisions"], player["cost"]))
        assert player["worst"][0]["cost"] == pytest.approx(max(costs))
        assert read_player(Path(player["persona"])).persona == Custom(**player["genes"])
    for each in [*found["outcomes"], *found["players"]]:
        assert each["start"] + each["luck"] + each["play"] == pytest.approx(each["result"], abs=1e-12)
    for first, second in zip(found["outcomes"][::2], found["outcomes"][1::2], strict=True):
        assert first["result"] == (np.sign(first["score"] - second["score"]) + 1) / 2
        assert first["play"] == pytest.approx(second["cost"] - first["cost"])
    assert all(name in (folder / "win_chance.svg").read_text(encoding="utf-8") for name in ("=Zoë $1$", "W/est"))
    assert (folder / "costs.pdf").exists()
    standings = api.run("tournament", "pool=friends", method="exact", track=False)
    assert ({*standings["names"]}, standings["rules"]["target"]) == ({*names}, 1500)
    assert dispatch(["review", f"resume={folder}"]) == 0
    assert "<b>W/est" in capsys.readouterr().out
    with pytest.raises(UserError, match="overwrite=true"):
        checked(SHORT, "out=friends")


@pytest.mark.parametrize("rules", ["rules.opening=400", COURSE])
def test_the_costs_are_those_of_advise(rules):
    words = [SHORT, *rules.split()]
    api.run("play", *words, p1="random", p2="risky", games=4, seats="swap", seed=2, log="log.csv")
    decisions = [each for game in priced_log(*words) for each in game.decisions if each]
    offers = [each for each in decisions if each.moment.game.offer]
    assert bool(offers) == (rules == COURSE)
    for each in [*sorted(decisions, key=lambda each: -each.cost)[:12:3], *decisions[-2:], *offers[:2]]:
        assert each.cost == pytest.approx(cost_by_advise(each, *words), abs=1e-12)


@pytest.mark.parametrize("rules", ["rules=default", COURSE])
def test_luck_is_nothing_on_average(rules):
    """Over all six faces of a last die, whatever follows them."""
    words, lucks = ["rules.target=1000", *rules.split()], []
    rows = f"{HEADER}1,A,1 2 3 4 6 6,1,no\n1,A,1 5 2 3 3,1 5,no\n1,A,1 5 2,1 5,no\n"
    tries = 2 if rules == COURSE else 1
    for last, chance in (("1,1,no", 1 / 6), ("5,5,no", 1 / 6), ("2,,", None)):
        (game,) = priced_log(*words, text=f"{rows}1,A,{last}\n")
        chance = chance * (1 + 2 / 3 * (tries - 1)) if chance else (2 / 3) ** tries
        lucks.append(chance * game.shifts()[0][0, -1])
    assert min(lucks) < -0.01
    assert sum(lucks) == pytest.approx(0, abs=1e-7)


def test_a_larger_table_has_the_simulated_costs_and_adds_up():
    api.run("play", SHORT, "rules.players=3", p1="random", p2="risky", seed=3, log="log.csv")
    (game,) = priced_log(SHORT, games=500)
    worst = max(filter(None, game.decisions), key=lambda each: each.cost)
    assert worst.cost == pytest.approx(cost_by_advise(worst, SHORT, "games=500", "seed=1"))
    luck, play = game.shifts()
    assert play.sum(axis=0) == pytest.approx(0)
    won = [game.played.end.winners >> seat & 1 for seat in range(3)]
    assert game.shares[:, 0] + luck.sum(axis=1) + play.sum(axis=1) == pytest.approx(won)


@pytest.mark.parametrize(
    "words",
    [
        f"{COURSE} rules.players=4 rules.opening=500",
        "rules=kcd p1_dice=[lucky,odd,devils-head,lucky,weighted,ordinary] p2=combo-hunter",
        "rules=zilch p1=risky p2=risky",
    ],
)
def test_the_log_of_play_replays_to_the_same_scores(words):
    rules = [SHORT, *(each for each in words.split() if each.startswith("rules") and "players" not in each)]
    batch = [SHORT, *words.split(), "games=12", "seats=swap", "seed=5"]
    told = api.run("play", *batch, "replay=12", log="log.csv")
    games = checked(*rules).games
    assert len(games) == 12
    assert all(each.end.winners for each in games)
    assert sorted(games[-1].end.scores) == sorted(told["scores"])
    with pytest.raises(UserError, match=r"were played with .*rules\.target=1500"):
        checked()


def test_each_player_may_have_a_die_of_their_own_even_under_one_name():
    words = [f"p{seat}_dice={{mine:{{weights:[{seat + 1},1,1,1,1,1],count:6}}}}" for seat in (1, 2, 4)]
    words.append("p3_dice={third:{weights:[9,1,1,1,1,1],count:6}}")
    kinds = {"A": "6 mine", "B": "6 mine", "C": "6 third", "D": "", "E": ""}
    rows = "".join(f"1,{name},1 1 1 2 3 4,1 1 1,yes,{each}\n" for name, each in kinds.items())
    (game,) = checked(*words, text=f"{HEADER.strip()},kinds\n{rows}").games
    assert [dice[0].weights[0] for dice in game.end.sets] == [2, 3, 9, 5, 3]
    (loose,) = checked(*words, text="player,turn,scores,seat,throw,keep,bank\nA,0,0 0 0,2,1 1 1 2 3 4,1,no\n").games
    assert [dice[0].weights[0] for dice in loose.end.sets] == [9, 2, 3]


def test_throws_without_their_game_mean_what_they_do_in_advise():
    rows = "player,turn,me,opponent,throw,keep,bank\nA,300,400,650,1 5 2 3,5,yes\nA,0,900,1500,1 1 1 2 3 4,1,yes\n"
    for game, asked in zip(priced_log(SHORT, text=rows), ("300 400 650", "0 900 1500"), strict=True):
        (decision,), position = game.decisions, dict(zip(("turn", "me", "opponent"), asked.split(), strict=True))
        moves = api.run("advise", SHORT, f"dice={listed(decision.moment.game.dice)}", **position)["moves"]
        assert decision.cost == next(x["cost"] for x in moves if x["bank"] and x["keep"] == [*decision.move.keep]) > 0


def reviewed(rows, *words):
    Path("log.csv").write_text(rows, encoding="utf-8")
    found = api.run("review", SHORT, *words, log="log.csv", seed=1, track=False)
    return found["players"], " ".join(map(str, load("review").lines(found)))


def test_one_move_makes_no_habit_and_singles_out_no_style():
    mistake = ",0,0,0,1 1 1 2 3 4,1,yes\n"
    (once, twice), text = reviewed(f"player,turn,me,opponent,throw,keep,bank\nA{mistake}B{mistake}B{mistake}")
    assert once["habits"] == [] and once["worst"][0]["cost"] > 0
    assert [each["cost"] for each in twice["habits"]] == pytest.approx([2 * once["cost"]])
    assert {once["nearest"], *once["as_near"]} == {each["name"] for each in once["styles"]}
    assert "The log cannot tell it from" in text and "too high" not in text


@pytest.mark.parametrize(("ahead", "behind", "is_nearer"), [(0, 0, False), (5, 0, False), (6, 0, True), (14, 6, False)])
def test_a_style_is_nearer_only_beyond_chance(ahead, behind, is_nearer):
    one, other = (Tried([True] * 50 + [first] * ahead + [not first] * behind, []) for first in (True, False))
    assert (one.is_nearer(other), other.is_nearer(one)) == (is_nearer, False)


def test_simulated_costs_come_with_their_bias():
    _, text = reviewed(HEADER + "".join(f"1,{name},1 1 1 2 3 4,1,yes\n" for name in "ABC"), "games=100")
    assert "A simulated cost tends to be too high" in text


def test_all_impossible_rows_are_listed_and_no_others():
    rows = {
        "1,A,1 5 2 3 3 6,1 1,no": "[1, 1] is kept, but the throw is",
        "1,A,5 2 3 4,5,yes": None,
        "1,B,1 5 2 3 3,1,no": "has 5 dice, but B has 6 to throw",
        "1,B,1 2 3 3,1,yes": None,
        "1,A,1 2 2 3 3 6,2 2,yes": "keeping [2, 2] is illegal",
        "1,B,2 3 4 6 6 3,,yes": "farkle, so nothing can be banked",
        "1,A,1 2 2 3 3 6,,": "nothing is kept",
        "1,B,1 2 2 3 3 6,1,no": None,
        "1,A,1 2 2 3 3 6,1,yes": "B did not bank",
        "1,B,1 2 2 3 3 9,1,yes": "write faces from 1 to 6",
        "1,Ay,1 2 2 3 3 6,1,yes": "Ay has no seat",
        "1,B,farkle,,": None,
        "2,A,1 2 2 3 3 6,1,yes": "the minimum is 300",
        "3,A,1 1 1 1 3 6,1 1 1 1,yes": None,
        "3,B,2 3 4 6 6 3,,": None,
        "3,A,2 3 4 6 6 3,,": "game 3 was over at 2000 : 0",
        "3,B,2 3 4 6 6 2,,": None,
    }
    found = problems("Title\n\n" + HEADER + "\n".join(rows), SHORT, "rules.opening=300")
    wanted = {row: cause for row, cause in enumerate(rows.values(), 4) if cause}
    assert found.keys() == wanted.keys()
    assert all(wanted[row] in found[row] for row in wanted), found
    loose = "turn,me,opponent,throw,keep,bank\n0,0,0,152336,1,no\n25,0,0,15,1,no\n0,1500,0,152336,1,no\n,0,0,15,1,no"
    assert list(problems(loose, SHORT)) == [3, 4, 5]


@pytest.mark.parametrize("misses", ["", "1,B,3,,\n"])
def test_taking_over_shows_in_the_dice_and_a_first_miss_may_be_left_out(misses):
    rows = f"{HEADER}1,A,1 1 1 5 5 2,1 1 1 5 5,yes\n{misses}1,B,5,5,yes\n1,A,1 2 3 4 6 6,1,yes\n1,B,1 2 3 4 6 6,1,yes\n"
    (game,) = checked("rules.piggyback=true", "rules.last_die_tries=2", text=rows).games
    assert game.end.scores == (1100 + 1250, 1150 + 100)


def test_games_may_be_unnamed_or_lie_among_each_other():
    won, lost = "A,1 1 1 1 3 6,1 1 1 1,yes\n", "B,2,3,4,6,6,3,,\n"
    unnamed = HEADER.removeprefix("game,") + (won + lost) * 2
    mixed = f"{HEADER}1,{won}2,{won}1,{lost}2,{lost}1,{won}1,{lost}"
    for text, count in ((unnamed, 2), (mixed, 3)):
        assert [each.end.scores for each in checked(SHORT, text=text).games] == [(2000, 0)] * count


def test_the_sample_of_the_first_version_replays():
    Path("log.csv").write_bytes((ROOT / "tests" / "samples" / "v1" / "log.csv").read_bytes())
    assert [each.end.scores for each in checked(SHORT, *COURSE.split()).games] == [(1000, 1500), (1500, 1200)]


def test_the_sample_of_the_second_version_has_throws_and_offers_at_a_table():
    Path("log.csv").write_bytes((ROOT / "tests" / "samples" / "v2" / "log.csv").read_bytes())
    moments = [moment for each in checked(SHORT, "rules.piggyback=true").games for moment in each.moments]
    assert [(each.game.seat, each.game.scores, each.throw.action, each.throw.turn) for each in moments] == [
        (1, (650, 0, 0), "take_over", 650),
        (1, (650, 0, 0), "bank", 750),
    ]


def test_a_row_at_a_table_costs_what_advise_says_and_may_hold_an_offer_with_its_throw():
    rules = SHORT, "rules.piggyback=true"
    Path("log.csv").write_text('turn,scores,seat,offer,throw,keep,bank\n650,"1,050 0 300",2,5,152336,1 5,yes\n')
    (player,) = api.run("review", *rules, log="log.csv", seed=0, track=False)["players"]
    table = *rules, "scores=[1050,0,300]", "seat=2"
    offer, throw = api.run("advise", *table, turn=650, offer=5), api.run("advise", *table, dice=[1, 5, 2, 3, 3, 6])
    made = offer["moves"][-1], next(each for each in throw["moves"] if (each["keep"], each["bank"]) == ([1, 5], True))
    assert made[0]["take_over"] is False
    assert (player["decisions"], player["cost"]) == (2, pytest.approx(sum(each["cost"] for each in made)))


def test_impossible_rows_at_a_table_are_listed():
    rows = {
        "0,0 0 0,4,,152336,1,no": "and up to 3",
        "0,0 0 0,,,152336,1,no": "seat is empty",
        "0,0,1,,152336,1,no": "2 to 8 seats",
        "0,0 0 1500,1,,152336,1,no": "leaves seat 1 no last turn",
        "650,650 0 0,2,7,,,": "may not take over 650 with 7 dice",
        "650,650 0 0,2,2,,,": "yes or no under take_over",
    }
    found = problems("turn,scores,seat,offer,throw,keep,bank\n" + "\n".join(rows), SHORT, "rules.piggyback=true")
    assert all(cause in found[row] for row, cause in enumerate(rows.values(), 2)), found
