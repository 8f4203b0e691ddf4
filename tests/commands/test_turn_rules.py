"""The commands under piggybacking, exact landing, the last die's tries and adding to a triple."""

from pathlib import Path

import numpy as np
import pytest

from engine.errors import UserError
from engine.farkle.personas.expert import Expert
from evolve import api
from evolve.files.persona_file import Player, persona_text, read_player
from evolve.settings.rules import preset, read_rules
from tests.engine.farkle.strategies import EXPERT

SMALL = ["rules=kcd", "rules.target=1000"]
QUICK = {"track": False, "workers": 0, "seed": 1}


def test_score_adds_to_a_triple_and_leaves_out_what_would_pass_the_target():
    words = [
        "rules.add_to_triple=true",
        "rules.landing=exact",
        "rules.hot_dice=must_throw",
        "triple=[4,4,4]",
        "me=9000",
    ]
    found = api.run("score", *words, dice=[4, 5, 1], turn=550)
    assert [(each["keep"], each["points"], each["lands"]) for each in found["keeps"]][:2] == [
        *[([4, 5], 450, True), ([4], 400, False)]
    ]
    assert (found["points"], [each["points"] for each in found["too_many"]]) == (450, [550, 500])
    assert not api.run("score", *words, dice=[4, 5, 1], turn=450)["keeps"][0]["must_throw"]
    assert len(api.run("score", *words)["table"]) == 6 + 21 + 56


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("triple=[4,4,4]", "only with rules.add_to_triple"),
        ("triple=[4,4,5] rules.add_to_triple=true", "dice of one face"),
        ("triple=[4,4,4,4,4] rules.add_to_triple=true", "more than 6"),
        ("rules.landing=exact me=9900 turn=100", "reach the target"),
    ],
)
def test_score_refuses_what_cannot_lie_on_the_table(words, message):
    with pytest.raises(UserError, match=message):
        api.run("score", "dice=[4,1]", *words.split())


def test_the_rules_in_words_count_every_try_of_the_last_die():
    found = api.run("rules", "rules.last_die_tries=3", "rules.piggyback=true", "rules.opening=500")
    assert found["farkles"][0] == {"dice": 1, "throws": 64, "of": 216, "chance": 64 / 216}
    assert "at most three times" in (text := " ".join(found["text"])) and "before your own first bank" in text


def test_a_solution_is_read_from_the_cache_with_its_offers():
    words = [*SMALL, "rules.piggyback=true"]
    first, again = api.run("solve", *words), api.run("solve", *words)
    assert (first["cached"], again["cached"]) == (False, True)
    played = api.run("match", *words, p1="optimal", p2="optimal", method="exact", seats="fixed", track=False)
    assert played["p1_share"] == pytest.approx(first["first_player_win"], abs=1e-6)
    assert abs(first["first_player_win"] - api.run("solve", *SMALL)["first_player_win"]) > 1e-4


def test_the_released_rules_keep_their_place_in_the_cache():
    Path("mine.yaml").write_text(persona_text(Player("mine", EXPERT), preset("kcd")), encoding="utf-8")
    api.run("solve", *SMALL, against="mine.yaml")
    keys = "".join(str(np.load(path)["key"]) for path in Path("outputs/solutions").glob("*.npz"))
    assert "dice_worth" in keys and not any(each in keys for each in ("piggyback", "landing", "tries", "take_at"))


def test_an_expert_evolves_thresholds_for_taking_over_only_under_piggybacking():
    Path("start.yaml").write_text(persona_text(Player("start", EXPERT), preset("kcd")), encoding="utf-8")
    words = [*SMALL, "genome=expert", "generations=2", "population=4", "games=20", "fresh_games=20", "widen=false"]
    plain = api.run("evolve", *words, **QUICK)
    taking = api.run("evolve", *words, "rules.piggyback=true", "start=[start.yaml]", **QUICK)
    assert taking["genes"].keys() - plain["genes"].keys() == {f"take_at_{dice}" for dice in range(1, 7)}
    champion = read_player(Path(taking["champion"])).persona
    assert isinstance(champion, Expert) and champion.take_at == tuple(
        taking["genes"][f"take_at_{n}"] for n in range(1, 7)
    )
    assert read_player(Path(plain["champion"])).persona.take_at is None
    assert api.run("evolve", resume=taking["output_dir"], generations=3)["genes"].keys() == taking["genes"].keys()


def test_balance_searches_the_four_rules():
    space = "piggyback: [false, true]\nlanding: [any, exact]\nlast_die_tries: [1, 3]\nadd_to_triple: [no, yes]\n"
    Path("space.yaml").write_text(space, encoding="utf-8")
    found = api.run("balance", "game=farkle", *SMALL, space="space.yaml", challenge=False, **QUICK)
    won = found["winner"]["settings"]
    assert won.keys() == {"piggyback", "landing", "last_die_tries", "add_to_triple"}
    saved = read_rules(Path(found["best"]))
    assert {key: getattr(saved, key) for key in won} == won
