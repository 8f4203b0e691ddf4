"""What the findings say of figures that are set by hand, at the edges of what they support."""

from dataclasses import replace

import pytest

from engine.statistics import Estimate, wilson
from evolve import api, report
from evolve.analysis.playtest.findings import not_looked_for, with_findings
from evolve.analysis.playtest.result import Move, Playtest
from evolve.output.terminal import estimate_fields
from tests.support import ROOT


@pytest.fixture
def sound(monkeypatch):
    monkeypatch.setattr(report, "write_report", lambda *given: None)
    words = f"game={ROOT}/examples/pig_rules.py:Pig", "game.target=20", "ladder=[optimal]", "budget.seconds=0.5"
    return Playtest.from_json(api.run("playtest", *words, seed=1, workers=0, track=False))


def _said(result, **changes):
    return " ".join(with_findings(replace(result, **changes)).findings)


def _with_first_seat(result, share, **changes):
    other = Estimate(1 - share.value, 1 - share.high, 1 - share.low)
    seats = estimate_fields("seat1_share", share) | estimate_fields("seat2_share", other)
    return _said(result, levels=[result.levels[0], replace(result.levels[-1], seats=seats, **changes)])


def test_the_flaws_that_were_not_looked_for_are_named(sound):
    assert not_looked_for(sound) == []
    assert not_looked_for(replace(sound, watched=None)) == ["a runaway leader", "a useless move", "a dominant move"]
    assert not_looked_for(replace(sound, has_random=False)) == ["a lack of skill"]


def test_optimal_play_that_drops_a_game_has_no_forced_win(sound):
    for share, bot, words in (
        (Estimate.known(1), "optimal", "has a forced win"),
        (Estimate.known(0.999), "optimal", "nearly always wins"),
        (wilson(0.95, 1000), "optimal", "nearly always wins"),
        (wilson(1, 1000), "optimal", "may have a forced win"),
        (Estimate.known(0.95), "mcts-100", "may have a forced win"),
    ):
        assert f"Seat 1 {words}:" in _with_first_seat(sound, share, name=bot)


def test_seats_near_even_get_their_distance_and_their_stalled_games(sound):
    near = _with_first_seat(sound, Estimate.known(0.519))
    assert "each seat wins within 1.9 points of an even share." in near
    assert "fair" not in near and "do not end" not in near
    for share in (Estimate.known(0.5), wilson(0.5, 100), Estimate.known(0.6)):
        stalled = _with_first_seat(sound, share, unfinished=Estimate.known(0.4))
        assert "That counts the 40.00% of games that do not end as shared by all seats." in stalled


@pytest.mark.parametrize(
    ("share", "flaw", "count"), [(0, "useless", "needed in 0 of 80."), (1, "dominant", "bettered in 0 of 80.")]
)
def test_a_move_must_stand_out_among_all_moves(sound, share, flaw, count):
    odd = Move(move="odd", offered=80, made=wilson(share, 80), by_chance=0.5, needed=0, bettered=0)
    usual = replace(odd, move="usual", made=wilson(0.5, 80))
    alone, among = (_said(sound, watched=replace(sound.watched, moves=x)) for x in ([odd], [odd, *[usual] * 20]))
    assert f"looks {flaw}" in alone and count in alone
    assert flaw not in among


def test_a_reversed_step_must_stand_out_among_all_steps(sound):
    (rung,), level = sound.rungs, sound.levels[0]
    reversed_ = replace(rung, win_share=wilson(0.465, 1000))
    assert "not in order" in _said(sound, rungs=[reversed_])
    assert "not in order" not in _said(sound, levels=[*[level] * 4, *sound.levels], rungs=[reversed_, *[rung] * 5])
