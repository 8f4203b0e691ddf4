"""No message on a page advises a setting of the command line."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from engine.errors import UserError
from engine.farkle.exact.limits import NEVER_ENDS, sinking
from engine.farkle.personas.classic import Fixed
from engine.farkle.rules import Setup
from evolve.files.catalogue import Catalogue
from evolve.files.persona_file import Player
from evolve.games.farkle.summary import unfinished_note
from evolve.lab.messages import for_page
from evolve.lab.settings import uploaded
from evolve.settings.dice import holding
from evolve.settings.players import check_playable
from evolve.settings.rules import preset

RULES, PLAYER = preset("default"), Player("mine", Fixed(300, 2))
PIGGYBACK = replace(RULES, piggyback=True, farkle_penalty=500)


def refusal(function, *arguments):
    with pytest.raises(UserError) as caught:
        function(*arguments)
    return caught.value


def test_advice_for_the_command_line_is_reworded_and_its_cause_stays():
    five = holding(PLAYER, (Catalogue().die("lucky", ""),) * 5)
    stuck, long = {"games": 100, "unfinished": 0.5}, {"games": None, "turns_per_game": 1e6}
    causes = {
        "for two players, not “Players: 3”.": refusal(check_playable, [], replace(RULES, players=3), True),
        "(50000 points).": refusal(check_playable, [], replace(RULES, target=10**5), True),
        "played with 6. Choose other dice for it.": refusal(check_playable, [five], RULES, False),
        "Under “Farkle penalty: 500”": sinking(replace(RULES, farkle_penalty=500)),
        "Head start: 10000 must be below": refusal(lambda: replace(RULES, head_start=10_000)),
        "Under “The next player: may take over a bank (piggyback)”": refusal(check_playable, [], PIGGYBACK, True),
        "Lower “Least bank”, “Least first bank” or “Farkle penalty”": NEVER_ENDS,
        "(the limit of 10000 turns). Unfinished games": unfinished_note("ab", stuck, Setup(RULES))[0],
        "would stop at the limit of 10000 turns.": unfinished_note("ab", long, Setup(RULES))[0],
        "'luky' is no known die": refusal(uploaded, "a.yaml", b"kind: optimal\ndice: {luky: 6}"),
        "a bot of another game than Farkle, which is being played here.": refusal(uploaded, "a.yaml", b"kind: bot"),
    }
    for cause, message in causes.items():
        worded = for_page(message)
        assert cause in worded
        assert not re.search(r"=|`|rules\.\w|\w_\w", worded), worded


@pytest.mark.parametrize("text", ["rules.yaml, line 2: rules.target: too low", "a=b evolved for other rules: x."])
def test_names_and_places_in_files_stay_as_they_are(text):
    assert for_page(text) == text


def test_each_view_answers_rules_that_are_too_large_with_a_control_of_its_own(open_tab):
    tab = open_tab("rules")
    tab.type("A single 5", 51)
    expect(tab.command()).to_contain_text("single_five=51")

    def expect_advice(advice):
        expect(tab.find(".problem")).to_have_text(re.compile(rf"^These rules are too large[^=]*\. {advice}[^=]*$"))

    tab.go("Watch")
    expect_advice("A batch can still measure the chances")
    tab.go("Card")
    tab.choose("Persona", "optimal")
    expect_advice("Choose another persona")
    tab.go("Tournament")
    tab.press("Run tournament")
    expect_advice("Choose the method simulation")
    tab.choose("Method", "simulation")
    tab.type("Games a pair", 20)
    tab.press("Run tournament")
    expect(tab.find(".standings")).to_be_visible()
    expect(tab.find(".problem")).to_have_count(0)
