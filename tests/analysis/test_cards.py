"""Strategy cards: the personas play by what is printed, and the words fit the rules."""

import random
import re
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import pytest

from engine.farkle.personas import KINDS
from engine.farkle.personas.answer import Answer, Opponent
from engine.farkle.personas.classic import Custom
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import Seated
from evolve.analysis.strategy_card import strategy_card
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from tests.analysis.card_readers import ExpertReader, HandReader, MasterReader, MaxScoreReader
from tests.engine.farkle.strategies import EXPERT
from tests.support import PERSONAS, farkle, setup

ANSWER = Answer((Opponent(PERSONAS["greedy"]),))
EVERY_KIND = {each.kind: each for each in (*PERSONAS.values(), EXPERT, Custom(450, 333, 2), ANSWER)}
SETUPS = {
    "default": setup(),
    "no endgame sense": setup(endgame=False),
    "short": setup(target=1500),
    "long": setup(target=15000),
    "final round": setup(ending="final_round", opening=500),
    "immediate": setup(ending="immediate", min_bank=300),
    "odd points": setup(single_five=35, target=4321),
    "five dice that must be thrown": setup(dice=5, hot_dice="must_throw"),
    "keep all": setup(keep="all", target=5000),
    "falling scores": setup(target=2000, farkle_penalty=1000, penalty_after=1, score_floor=-6000),
    "four players": setup(players=4),
    "a final round of three": setup(players=3, ending="final_round", hot_dice="must_throw"),
    "the first of three": setup(players=3, ending="immediate"),
    "the family's": setup(players=4, piggyback=True, landing="exact", add_to_triple=True, opening=1000),
    "taking over": setup(piggyback=True, ending="final_round", last_die_tries=2, min_bank=300),
    "landing first": setup(players=3, landing="exact", ending="immediate", hot_dice="must_throw", target=3000),
}


def card_of(persona, game_setup):
    return strategy_card(Player("card", persona), game_setup, Solutions(Path())).as_json()


def game_under_way(game_setup, deal):
    """Most of a card is about the end, so games start at random scores, most of them late."""
    game, chance = GameState(game_setup, 9, deal), random.Random(deal)
    target = game.tables.target
    needs = (1 + int((target - 1) * chance.random() ** 3) for _ in game.standings)
    game.stand_at([each._replace(score=target - next(needs), opened=True) for each in game.standings])
    return game


def moves_of(persona, reader, game_setup):
    """Each view, with the persona's move and that of a person who reads its card."""
    seated, person = Seated(persona, game_setup), reader(card_of(persona, game_setup))
    for deal in count():
        game = game_under_way(game_setup, deal)
        while game.result is None and game.turns < 40:
            move = seated.move(game)
            if game.offer:
                yield game.offer, move.take_over, person.take_over(game.offer)
            elif move:
                keep, banks = person.move(game.view)
                yield game.view, (move.keep, move.bank), (keep.dice, banks)
            game.play(move)


@pytest.mark.parametrize("name", SETUPS)
@pytest.mark.parametrize(("kind", "reader"), [("expert", ExpertReader), ("master", MasterReader)])
def test_a_persona_plays_by_its_printed_card(kind, reader, name):
    for view, played, read in islice(moves_of(EVERY_KIND[kind], reader, SETUPS[name]), 2000):
        assert played == read, view


@pytest.mark.parametrize("name", ["default", "immediate", "five dice that must be thrown"])
def test_the_card_of_max_score_misses_only_near_ties(name):
    game_setup = replace(SETUPS[name], endgame=False)
    moves = list(islice(moves_of(PERSONAS["max-score"], MaxScoreReader, game_setup), 2000))
    assert sum(played[0] != view.keeps[0].dice for view, played, _ in moves) > 100  # it passes points up
    assert sum(played != read for _, played, read in moves) <= 4


@pytest.mark.parametrize(("triples", "reader"), [(False, MaxScoreReader), (True, HandReader)])
def test_the_card_of_max_score_covers_the_opening_and_triples(triples, reader):
    """The games are short, so that most of their moves come before the opening."""
    game_setup = setup(players=3, opening=1000, target=2000, ending="immediate", add_to_triple=triples)
    seated, person = Seated(PERSONAS["max-score"], game_setup), reader(card_of(PERSONAS["max-score"], game_setup))
    before_opening = 0
    for game in (GameState(game_setup, 9, deal) for deal in range(60)):
        while game.result is None:
            if move := seated.move(game):
                view, before_opening = game.view, before_opening + (not game.position.me.opened)
                keep, banks = person.move(view)
                assert move.bank == banks, view
                if move.keep != keep.dice:  # only in a near tie
                    assert person.weigh(view, keep)[0] - person.weigh(view, move.choice)[0] < 10, view
            game.play(move)
    assert before_opening > 200


def words_of(persona, game_setup):
    card = card_of(persona, game_setup)
    heads = [text for chart in card["charts"] for text in (chart["title"], *chart["columns"])]
    return " ".join([card["rules_in_words"], card["description"], *card["instructions"], *heads])


@pytest.mark.parametrize("kind", KINDS)
def test_a_card_speaks_in_sentences_and_only_of_what_the_rules_have(kind):
    persona = EVERY_KIND[kind]
    assert not re.search(r"\w_\w", words_of(persona, setup(min_bank=300, head_start=100)))
    assert "last turn" not in words_of(persona, SETUPS["immediate"])
    assert not re.search(r"\b(six|6) dice|with 6\b", words_of(persona, SETUPS["five dice that must be thrown"]))
    assert not re.search("[Kk]eep the (set|highest)|weigh", words_of(persona, SETUPS["keep all"]))


def test_the_terminal_prints_the_thresholds_first_and_every_number_whole():
    lines = farkle("card", "persona=master", "rules.min_bank=300").stdout.splitlines()
    assert "min_bank" not in " ".join(lines)
    titles = [line.split(",")[0].split(":")[0].strip() for line in lines]
    wanted = ["Gains", "What scores", "Your boldness", "Goals", "Your boldness"]
    assert [title for title in titles if title in wanted] == wanted
    printed = [line.split() for line in lines]
    for row in card_of(PERSONAS["master"], setup())["charts"][1]["rows"]:
        assert row[:11] in printed
        assert [row[0], *row[11:]] in printed
