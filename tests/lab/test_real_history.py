"""The adviser's list of actions, against the games that `farkle play` tells and the logs that `farkle review` reads."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from engine.errors import UserError
from evolve import api
from evolve.files.catalogue import Catalogue
from evolve.games.farkle.log_rows import log_rows
from evolve.lab.real_actions import (
    ask_for,
    correct_farkles,
    correct_opened,
    correct_score,
    correct_turn,
    end_turn,
    give_face,
    give_turn,
    play,
    win_at_once,
)
from evolve.lab.real_game import Table
from evolve.lab.real_history import History
from evolve.output.csv_file import write_csv
from evolve.settings.rules import rules_words, setup_fields
from tests.commands.test_review import checked
from tests.support import setup

NAMES = "You", "Bo", "Cy", "Di", "Ed", "Flo", "Gil", "Hal"
COURSE = {"piggyback": True, "landing": "exact", "last_die_tries": 2, "add_to_triple": True}
TABLES = [
    ("default", {}),
    ("kcd", {"players": 3}),
    ("zilch", {"players": 4}),
    ("facebook", {}),
    ("default", {"players": 8, "ending": "final_round", "head_start": 50}),
    ("default", {"players": 3, "opening": 300, **COURSE}),
]


def table(name="default", seat=0, advises_all=False, sets=None, **changes):
    rules = setup(name, **{"target": 2000} | changes).rules
    return Table(rules, NAMES[: rules.players], sets or ((),) * rules.players, seat, advises_all)


def words(at):
    return rules_words(setup_fields(replace(setup(), rules=at.rules)))


def tapped(history, *faces):
    for face in faces:
        history = history.then(partial(give_face, number=face))
    return history


def typed(history, player, text):
    for end in range(1, len(text) + 1):
        history = history.then(partial(correct_score, player=player, score=int(text[:end])), player)
    return history


def follow(history, throw):
    """Tell the adviser of a throw of `farkle play`."""
    action, faces, kept = throw["action"], throw["dice"], throw["kept"]
    if not history.game.is_advised:
        left = len(faces) - len(kept) or 6
        ended = {"bank": partial(end_turn, banked=throw["turn"], left=left), "farkle": partial(end_turn, banked=0)}
        return history.then(ended[action]) if action in ended else history
    if not faces:
        return history.then(partial(play, take_over=action == "take_over"))
    places = [at for at, face in enumerate(faces) if faces[:at].count(face) < kept.count(face)]
    return tapped(history, *faces).then(partial(play, places=places, bank=action == "bank"))


def logged(history):
    at = history.game.table
    write_csv(Path("log.csv"), log_rows([each for game in history.logs() for each in game], at.rules), "semicolon")
    return checked(*words(at)).games


def dice_of(throw):
    shown = [(die.id, face) for die, face in zip(throw.thrown, throw.dice, strict=False)]
    return sorted(shown), sorted(shown[place] for place in throw.places), throw.points


def expect_the_log_to_state_every_position(history):
    played = [step.played for steps in history.games for step in steps if step.played]
    moments = [moment for game in logged(history) for moment in game.moments]
    for moment, (question, throw) in zip(moments, played, strict=True):
        assert moment.game.start._replace(turns=moment.game.seat) == question.start
        assert dice_of(moment.throw) == dice_of(throw)
        assert moment.throw.action == throw.action or throw.action == "retry"
    return moments


@pytest.mark.parametrize("advises_all", [False, True], ids=["one", "all"])
@pytest.mark.parametrize(("name", "changes"), TABLES)
def test_it_follows_a_game_of_farkle_play_and_logs_it(name, changes, advises_all):
    history = History.new(at := table(name, 1, advises_all, **changes))
    told = api.run("play", *words(at), p1="greedy", p2="risky", seed=3)
    for throw in told["throws"]:
        assert not history.game.is_over
        assert history.game.seat + 1 == throw["seat"]
        history = follow(history, throw)
        assert [history.game.scores[-1], *history.game.scores[:-1]] == throw["scores"]
    assert history.game.ending.startswith(at.names[int(told["result"][1:]) - 2] + " win")
    moments = expect_the_log_to_state_every_position(history)
    assert any(each.game.offer for each in moments) == at.rules.piggyback
    assert [each.name for each in logged(history)] == (["1"] if advises_all else [None] * len(moments))

    end = history.game
    while history.last:
        history = history.undone()
    assert history.game == History.new(at).game
    while history.next:
        history = history.redone()
    assert history.game == end


@pytest.mark.parametrize("others", [("odd",), ("odd", "ordinary", "lucky")])
def test_the_log_keeps_loaded_dice_a_triple_and_farkles_in_a_row(others):
    lucky, odd, *dice = (Catalogue().die(each, "dice") for each in ("lucky", "odd", *others))
    sets = ((lucky, odd) * 3, *((die,) * 6 for die in dice))
    history = History.new(table("zilch", 1, sets=sets, players=len(sets), add_to_triple=True))
    history = typed(typed(history, 0, "300"), 1, "500").then(partial(correct_farkles, player=1, farkles=2))
    history = tapped(history.then(partial(give_turn, player=0)), 4, 4, 4, 2, 3, 6).then(partial(play, places=(0, 1, 2)))
    assert history.game.triple == (4, 4, 4)
    history = tapped(history, 4, 2, 3).then(partial(play, places=(0,)))
    for moment in expect_the_log_to_state_every_position(history):
        assert [set(each) for each in moment.game.sets] == [set(each) for each in (sets[-1], *sets[:-1])]
    assert history.game.turn == 800


def test_the_log_has_the_dice_that_each_throw_was_made_with():
    history, names = History.new(table()), ["ordinary", "odd", "lucky", "ordinary"]
    for name in names:
        dice = () if name == "ordinary" else (Catalogue().die(name, "dice"),) * 6
        history = tapped(history.new_game(table(sets=(dice, dice))), 1, 2, 3, 4, 6, 6).then(partial(play, places=(0,)))
    moments = expect_the_log_to_state_every_position(history)
    assert [{die.id for dice in each.game.sets for die in dice} for each in moments] == [{name} for name in names]


def test_other_dice_and_another_name_in_mid_turn_keep_the_turn_and_the_player():
    history = tapped(History.new(table()), 1, 2, 3, 4, 6, 6).then(partial(play, places=(0,)))
    pie = (Catalogue().die("pie", "dice"),) * 6  # which never shows a 6, so the turn cannot be replayed
    history = history.at(table(sets=(pie, ()))._replace(names=("Ann", "Bo")))
    assert (history.game.turn, len(history.game.hand)) == (100, 5)
    history = tapped(history, 1, 2, 3, 3, 4).then(partial(play, places=(0,), bank=True))
    assert [each.game.sets[0][0].id for each in expect_the_log_to_state_every_position(history)] == ["ordinary", "pie"]
    assert [each.players[0] for each in logged(history)] == ["Ann", "Ann"]


@pytest.mark.parametrize(
    ("ending", "mover", "player", "then"),
    [
        ("immediate", 0, 2, "Cy wins"),
        ("immediate", 0, 0, "You win"),
        ("equal_turns", 0, 2, "Cy wins"),
        ("equal_turns", 2, 2, "Cy wins"),
        ("equal_turns", 1, 1, 2),
        ("equal_turns", 1, 0, 1),
        ("final_round", 0, 2, 0),
        ("final_round", 2, 2, 0),
    ],
)
def test_a_typed_total_ends_the_game_or_leaves_the_last_turns_that_the_rules_give(ending, mover, player, then):
    before = History.new(table(players=3, ending=ending)).then(partial(give_turn, player=mover))
    history = typed(before, player, "2050")
    assert history.game.ending.startswith(then) if isinstance(then, str) else history.game.mover == then
    assert history.game.is_over == isinstance(then, str)
    assert history.undone().game == before.game
    assert typed(history, player, "1500").game.mover == mover


def test_what_does_not_apply_changes_nothing():
    waiting = History.new(table(seat=1))
    for action in (partial(give_face, number=1), play, partial(correct_turn, points=50), win_at_once):
        assert waiting.then(action) is waiting
    throwing = tapped(History.new(table()), 1, 2, 3, 4, 6, 6).then(partial(play, places=(0,)))
    for action in (partial(end_turn, banked=500), play, partial(ask_for, place=0)):
        assert throwing.then(action) is throwing


def test_a_bank_that_the_rules_forbid_is_refused():
    history = History.new(table("kcd", 1, landing="exact", opening=500, piggyback=True))
    assert history.then(partial(end_turn, banked=2000)).game.ending == "Bo wins, 0 : 2,000."
    for banked, cause in ((2050, "2,050 would pass the target"), (450, "less than the 500"), (525, "steps of 50")):
        with pytest.raises(UserError, match=cause):
            history.then(partial(end_turn, banked=banked))
    with pytest.raises(UserError, match="how many were left"):
        typed(history, 0, "500").then(partial(end_turn, banked=500))
    assert not typed(history, 1, "2050").game.is_over
    assert typed(typed(history, 0, "2000"), 1, "2050").game.ending == "You win, 2,000 : 2,050."


def test_a_correction_forgets_a_first_bank_only_if_the_score_alone_showed_it():
    history = History.new(table("zilch", 1, opening=500))
    marked = history.then(partial(correct_opened, player=1, opened=True))
    for before, has_opened in ((marked, True), (history.then(partial(end_turn, banked=500)), False)):
        assert before.then(partial(correct_score, player=1, score=-500)).game.standings[1].opened is (
            has_opened or None
        )


def test_a_throw_that_wins_at_once_ends_the_game():
    at = table(instant_win=("111111",))
    assert tapped(History.new(at), *[1] * 6).then(play).game.ending == "You win at once, 0 : 0."
    assert History.new(at._replace(seat=1)).then(win_at_once).game.ending == "Bo wins at once, 0 : 0."


def test_other_settings_replay_the_game_or_else_go_on_from_its_scores():
    history = tapped(History.new(table()), 1, 1, 1, 1, 2, 3).then(partial(play, places=range(4), bank=True))
    history = history.then(partial(end_turn, banked=500))
    assert history.game.ending == "You win, 2,000 : 500."
    longer = history.at(table(target=5000))
    assert (longer.game.is_over, len(longer.logs()[-1])) == (False, 1)

    other = table(target=5000, of_a_kind="flat", players=3)
    carried = history.at(other)
    assert (carried.game.scores, carried.logs()) == ([2000, 500, 0], [[]])
    undone = tapped(carried, 5).undone()
    assert (undone.last, undone.next, undone.game) == ("Bo banked 500", "the face 5", history.game)
    assert undone.redone().game.shown == ((0, 5),)
    assert history.new_game(other).undone().game == history.game
