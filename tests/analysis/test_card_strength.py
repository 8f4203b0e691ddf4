"""Every card says how strong it is, and without a persona it is the strongest."""

from pathlib import Path

import pytest

from evolve import api
from evolve.cli.main import dispatch
from tests.support import PERSONAS

READABLE = [name for name in (*PERSONAS, "custom") if name != "optimal"]
SURE = "sure: [1, 0, 0, 0, 1, 0]"


def match_share(card, *words):
    """What `match` gives for the games that the card names."""
    how = {"games": card["games"], "seed": card["seed"]} if card["games"] else {"method": "exact"}
    result = api.run("match", *words, p1=card["name"], p2=card["against"], seats="swap", workers=0, track=False, **how)
    return [result[f"p1_share{end}"] for end in ("", "_low", "_high")]


@pytest.mark.parametrize(
    ("words", "against", "is_exact"),
    [
        (["rules.target=2000"], "max-score", True),
        (["rules=kcd", "p1_dice=6 odd", "p2_dice=6 lucky"], "max-score", True),
        (["rules.target=2000", "rules.players=5"], "max-score", False),
        (["rules=zilch", "rules.target=3000"], "max-score", False),
        (["rules.target=1000000"], "max-score", False),
        (["rules.target=1000", "rules.players=3", "dice_file=sure.yaml", "p2_dice=6 sure"], "greedy", False),
    ],
)
def test_a_card_states_the_share_that_match_gives(words, against, is_exact):
    Path("sure.yaml").write_text(f"version: 1\ndice:\n  {SURE}\n", encoding="utf-8")
    card = api.run("card", "persona=risky", *words)
    assert (card["against"], card["games"] is None) == (against, is_exact)
    assert [card[f"win_share{end}"] for end in ("", "_low", "_high")] == pytest.approx(match_share(card, *words))
    assert f"{card['win_share']:.2%}" in card["strength"] and against in card["strength"]


@pytest.mark.parametrize(
    "words",
    [
        ["rules=kcd", "rules.target=2000"],
        ["rules=kcd", "rules.target=1500", "rules.ending=final_round", "p1_dice=6 odd"],
        ["rules=playmonster", "rules.target=3000", "rules.players=4"],
        ["rules=zilch", "rules.target=2000", "rules.min_bank=1000"],
    ],
)
def test_without_a_persona_no_readable_one_is_stronger(words):
    card = api.run("card", *words)
    assert card["charts"]
    others = [api.run("card", *words, persona=name)["win_share"] for name in READABLE]
    assert card.get("card_win_share", card["win_share"]) >= max(others)
    assert card["win_share"] == pytest.approx(match_share(card, *words)[0])


def test_the_card_of_optimal_play_is_the_default_where_it_beats_the_others():
    card = api.run("card", "rules=kcd", "rules.target=1500", "rules.ending=final_round", "p1_dice=6 odd")
    assert (card["name"], card["against"]) == ("optimal", "max-score")


def test_the_terminal_gives_the_strength_and_the_even_share_of_a_larger_table(capsys):
    assert dispatch(["card", "persona=greedy", "rules.players=4", "rules.target=1000"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "Against 3 × max-score, over all seats, where 25.0% is even, greedy has a win share of" in printed


def test_games_that_do_not_end_are_stated():
    card = api.run("card", "persona=greedy", "rules.min_bank=900000", "rules.players=3", "turn_limit=30")
    assert card["win_share"] == 0
    assert "100.00% did not end" in card["strength"]


def test_the_yardstick_is_also_measured_against_greedy():
    card = api.run("card", "persona=max-score", "rules.target=1000")
    share, *_ = match_share(card | {"against": "greedy"}, "rules.target=1000")
    assert card["win_share"] == pytest.approx(0.5)
    assert f"Against greedy, over both seats, max-score has a win share of {share:.2%}" in card["strength"]
