"""A negative head start goes to the first player."""

import pytest

from evolve import api

SMALL = {"rules.target": 2000, "track": False, "workers": 0}


@pytest.mark.parametrize("rules", [{}, {"rules.opening": 500}, {"rules.farkle_penalty": 100, "rules.target": 700}])
def test_simulation_exact_odds_and_the_solver_agree(rules):
    words = SMALL | rules | {"rules.head_start": -300}
    asked = {key: value for key, value in words.items() if key != "track"}
    exact = api.run("match", p1="optimal", p2="optimal", method="exact", **words)["p1_share"]
    assert api.run("solve", **asked)["first_player_win"] == pytest.approx(exact, abs=1e-6)
    assert api.run("solve", against="optimal", **asked)["best_response_first"] == pytest.approx(exact, abs=1e-6)
    played = api.run("match", p1="optimal", p2="optimal", seed=1, **words)
    assert played["p1_share"] == pytest.approx(exact, abs=0.006)
    assert exact > api.run("solve", **asked | {"rules.head_start": 0})["first_player_win"] + 0.03


def test_the_fairest_head_start_under_the_default_ending_is_the_first_players():
    def first_share(start):
        return api.run("solve", "rules.target=2000", f"rules.head_start={start}")["first_player_win"]

    start, share = api.run("solve", "rules.target=2000")["fairest_for_either"].values()
    assert start == min(range(-500, 501, 50), key=lambda each: abs(first_share(each) - 0.5)) < 0
    assert share == first_share(start)
    text = " ".join(api.run("rules", f"rules.head_start={start}")["text"])
    assert f"Whoever plays first starts with {-start} points" in text
