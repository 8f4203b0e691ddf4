import json
from dataclasses import asdict

import numpy as np
import pytest

from engine.duel.batch import play_batch
from engine.duel.told import tell
from engine.errors import SettingError
from tests.engine.duel.support import one_card, settings_of, shipped, tally_of


@pytest.mark.parametrize("seats", ["fixed", "swap"])
def test_blocks_do_not_matter(seats):
    duel = shipped("beta"), "stronk", "idiot", -7
    blocks = [play_batch(*duel, first, count, seats) for first, count in [(0, 7), (7, 0), (7, 1), (8, 52)]]
    assert np.array_equal(np.concatenate(blocks, axis=1), play_batch(*duel, 0, 60, seats))


def test_another_key_plays_other_games():
    one, other = (play_batch(shipped("alpha"), "normie", "normie", key, 0, 50) for key in (1, 2))
    assert not np.array_equal(one.rounds, other.rounds)


def test_a_swapped_pair_shares_its_shuffles():
    def cards(told, seat):
        drawn = [event.card for event in told.events if event.what == "draw" and event.seat == seat]
        return [told.events[0].table.sides[seat].hand, *drawn]

    settings = settings_of(life=60, deck_size=30)
    games = [tell(settings, "normie", "idiot", 3, game, "swap") for game in range(4, 7)]
    assert [told.players for told in games[:2]] == [("normie", "idiot"), ("idiot", "normie")]
    for seat in range(2):
        even, odd, next_pair = (cards(told, seat)[:5] for told in games)
        assert len(even) == 5
        assert even == odd != next_pair


def test_wins_follow_the_player_and_results_the_seat():
    settings = settings_of("gamma", deck=one_card(20, 1, 1))
    batch = play_batch(settings, "normie", "normie", 1, 0, 4, "swap")
    assert batch.result.tolist() == [0, 0, 0, 0]
    shares = {
        name: tally_of(batch).read(name).value for name in ("first_wins", "white_win", "black_win", "white_share")
    }
    assert shares == {"first_wins": 1, "white_win": 0.5, "black_win": 0.5, "white_share": 0.5}


def test_the_interval_counts_a_pair_as_one_trial():
    fixed, swap = (play_batch(shipped("beta"), "normie", "normie", 1, 0, 400, s) for s in ("fixed", "swap"))
    alone, paired = (tally_of(batch).read("white_share") for batch in (fixed, swap))
    assert alone.high - alone.low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.1)
    assert paired.high - paired.low < (alone.high - alone.low) / 5


def test_a_game_in_words():
    settings = settings_of(deck=one_card(2, 3, 1), deck_size=1, hand=0, matches=1, bank=0, life=3)
    told = tell(settings, "normie", "normie", 1, 0)
    assert [event.sentence for event in told.events] == [
        "The decks are shuffled. White draws 0 and Black draws 0.",
        "White draws Pawn.",
        "White pays 1 and puts Pawn in slot 1.",
        "Black draws Pawn.",
        "Black pays 1 and puts Pawn in slot 1.",
        "White's Pawn in slot 1 hits Black's Pawn in slot 1 for 2.",
        "Black's Pawn in slot 1 hits White's Pawn in slot 1 for 2.",
        "Black's Pawn in slot 1 hits White's Pawn in slot 1 for 2.",
        "White's Pawn in slot 1 is destroyed, which costs White 1 life.",
        "White takes nothing.",
        "White passes.",
        "Black takes nothing.",
        "Black passes.",
        "Black's Pawn in slot 1 hits White for 2 life.",
        "Black wins in round 2. Life: White 0, Black 3.",
    ]
    last = json.loads(json.dumps(asdict(told.events[-1])))
    assert last["table"]["sides"][1]["row"][0] == {"name": "Pawn", "attack": 2, "health": 1, "cost": 1}


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"white": "genius"}, "white"),
        ({"black": dict}, "black"),
        ({"seats": "both"}, "seats"),
        ({"count": -1}, "games"),
    ],
)
def test_bad_arguments_name_their_key(change, key):
    arguments = {"white": "idiot", "black": "idiot", "key": 1, "first": 0, "count": 1, **change}
    with pytest.raises(SettingError) as raised:
        play_batch(shipped("alpha"), **arguments)
    assert raised.value.key == key
