"""A game step by step, and what a person in one of its seats gets to see."""

import re
from pathlib import Path

import pytest

from engine.errors import UserError
from evolve import api
from evolve.files.user_code import UserCode
from evolve.games.custom.rules import RulesGame
from evolve.games.custom.stepping import Course, dealt, given_up, go_on, hides, opinion
from evolve.runs.session import Watcher
from tests.support import ROOT

SECRETS, PIG = Path(__file__).with_name("secret_games.py"), f"{ROOT / 'examples/pig_rules.py'}:Pig"


def table(reference, bot, person, **settings):
    game = RulesGame(UserCode.named(reference), settings, None, compile=False)
    return game, dealt(game, [game.player(bot, "p1")] * game.seats, 3, 1, person)


def courses(game, deal, place=0):
    """The game before each move of a person who always picks the same place, and at its end."""
    found = [go_on(game, deal, Course(), Watcher())]
    while (last := found[-1]).winners is None:
        found.append(go_on(game, deal, Course((*last.made, place), last.steps), Watcher()))
    return found


def test_bots_play_the_game_that_the_command_tells():
    (course,) = courses(*table(PIG, "mcts-5", None, target=12))
    told = api.run("play", f"game={PIG}", "game.target=12", compile=False, p1="mcts-5", p2="mcts-5", seed=3, replay=2)
    assert [(x.said, x.position) for x in course.steps] == [(x.get("move", ""), x["position"]) for x in told["events"]]
    assert told["winners"] == [f"p{course.winners.bit_length()}"]


def test_a_game_goes_on_alike_whether_or_not_it_was_kept():
    game, deal = table(PIG, "random", 0, target=30)
    *_, before, last = courses(game, deal, 1)
    assert len({made for made, step in zip(last.made, last.steps, strict=False) if step.seat == 1}) == 2
    assert go_on(game, deal, Course((*before.made, 1), before.steps), Watcher()) == last


@pytest.mark.parametrize("person", [0, 1, 2])
def test_a_person_reads_their_own_cards_and_those_that_were_shown_and_no_other(person):
    *playing, ended = courses(*table(f"{SECRETS}:Bids", "random", person))
    own = re.findall(r"\d{3}", ended.steps[0].position.splitlines()[person])
    for at, step in enumerate(playing[-1].steps):
        shown = [each.said[5:8] for each in ended.steps[: at + 1] if each.said.startswith("show")]
        assert set(re.findall(r"\d{3}", repr(step))) == {*own, *shown}
        assert set(re.findall(r"\d{3}", step.position)) <= set(re.findall(r"\d{3}", step.attributes))
        assert bool(step.moves) == (step.seat == person)
    assert playing[-1].steps[(person + 1) % 3 + 1].said == "lay ?, before ?"
    assert all(re.fullmatch(r"show \d+, before \?", each.said) for each in playing[-1].steps[4:])
    assert "deck: [24 hidden]" in playing[0].steps[0].attributes
    assert "?" not in repr(ended.steps)


@pytest.mark.parametrize("method", ["make", "__str__"])
def test_a_mistake_leaves_the_cards_hidden_until_the_person_gives_up(method):
    game, deal = table(f"{SECRETS}:Slipping", "random", 2)
    Path(method).touch()
    before = go_on(game, deal, Course(), Watcher())
    stopped = go_on(game, deal, Course((*before.made, 0), before.steps), Watcher())
    assert "KeyError" in stopped.problem and hides(game, deal, stopped)
    assert stopped.steps[1].said == "lay ?, before ?" and len(stopped.steps) == len(stopped.made) + 1
    ended = given_up(game, deal, stopped)
    assert (ended.problem, ended.made, hides(game, deal, ended)) == (stopped.problem, stopped.made, False)
    assert "?" not in repr(ended.steps)


def test_a_game_that_shuffles_seats_no_person_until_it_says_what_is_hidden():
    assert courses(*table(f"{SECRETS}:Careless", "random", None))[0].winners
    with pytest.raises(UserError, match="`redeal` is missing"):
        table(f"{SECRETS}:Careless", "random", 0)


def test_a_bots_view_of_its_own_move_is_the_one_that_it_chose_on():
    game, deal = table(PIG, "mcts-2", None, target=30)  # which tries both moves once, and then takes the better
    (course,) = courses(game, deal)
    views = [opinion(game, deal, course, at, game.player("mcts-2", "p1")) for at in range(len(course.made))]
    assert all(view.worths[made] == max(view.worths) for view, made in zip(views, course.made, strict=True))
    assert sum(len(set(view.worths)) == 2 for view in views) > 5


def test_a_bot_that_weighs_no_moves_gives_its_choice_beside_a_search():
    game, deal = table(PIG, "hold20", 0, target=4)
    exact, own = (opinion(game, deal, Course(), 0, game.named[name]) for name in ("optimal", "hold20"))
    assert max(exact.worths) == exact.worths[0] == pytest.approx(game.solution()[1])
    assert (own.choice, own.weigher.name, len(own.worths)) == (0, "mcts-30", 2)
