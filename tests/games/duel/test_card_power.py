from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest
from rich.console import Console

from engine.duel.settings import Card, Deck
from engine.duel.told import tell
from engine.errors import UserError
from evolve import api
from evolve.commands import load
from evolve.games.duel.card_power import card_readings, lowest_play_rate, power_spread
from evolve.games.duel.game import CardDuel
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally
from tests.balance.support import PIG, quick, write
from tests.engine.duel.support import settings_of, shipped
from tests.support import read_csv

PLANTED = """cards:
- {name: Wolf, attack: 3, health: 4, cost: 3, share: 4}
- {name: Dud, attack: 0, health: 1, cost: 4, share: 2}
- {name: Boar, attack: 2, health: 5, cost: 3, share: 4}
- {name: '=$<Dragon>$', attack: 7, health: 9, cost: 1, share: 2}
- {name: Hound, attack: 3, health: 4, cost: 3, share: 4}
- {name: Left out, attack: 1, health: 1, cost: 1, share: 0}
"""


def duel(*words):
    return api.run("duel", "seed=3", "workers=0", "track=false", *words)


def chart(result):
    """Where each text of the figure first stands, and its dots."""
    svg = ElementTree.parse(Path(result["output_dir"], "cards.svg"))
    return {text.text: text.get("x") for text in reversed(svg.findall("{*}text"))}, svg.findall("{*}circle")


def counted(settings, key, games, players=("normie", "normie"), swap=False):
    game = CardDuel(settings)
    bots = tuple(game.named[each] for each in players)
    return Tally.of(game.playable(measure="readers").play(Match({}, bots, swap, key, games)), swap)


@pytest.mark.parametrize("variant", ["alpha", "beta", "gamma"])
def test_a_planted_card_is_first_a_useless_one_last_and_twins_overlap(variant):
    result = duel(f"game={variant}-balanced", f"deck={write('deck.yaml', PLANTED)}", "seats=swap", "games=40000")
    *cards, left_out = result["cards"]
    first, *middle, last = cards
    assert (left_out["play_rate"], left_out["power"]) == (0, None)
    assert (first["name"], last["name"]) == ("=$<Dragon>$", "Dud") and len(middle) == 3
    assert first["power_low"] > middle[0]["power_high"] and last["power_high"] < middle[-1]["power_low"]
    one, other = (card for card in middle if card["name"] in ("Wolf", "Hound"))
    assert other["power_high"] > one["power_low"]
    folder = Path(result["output_dir"])
    texts, dots = chart(result)
    assert "=$<Dragon>$ 7/9, cost 1" in texts
    places, powers = [float(dot.get("cx")) - float(texts["0"]) for dot in dots], [card["power"] for card in cards]
    width = 5 * (float(texts["20"]) - float(texts["0"]))
    assert places == pytest.approx([power * width for power in powers], abs=0.5)
    rows = read_csv(folder / "cards.csv")
    assert rows[0]["name"] == "'=$<Dragon>$"
    assert [float(row["power"]) for row in rows[:-1]] == pytest.approx(powers)


@pytest.mark.parametrize("seats", ["fixed", "swap"])
def test_the_readings_are_those_of_the_told_games(seats):
    # With a hand of two, a side's first two cards are its starting hand.
    settings, played, alone = settings_of("beta", life=8), defaultdict(list), defaultdict(list)
    names = [card.name for card in settings.deck.cards]
    for game in range(40, 200):
        told = tell(settings, "normie", "idiot", 5, game, seats)
        hands = [{card.name for card in side.hand} for side in told.events[0].table.sides]
        share = (1, 0, 0.5, 0.5)[told.outcome.result]
        for seat in range(2):
            for name in names:
                played[name].append(any((e.what, e.seat, e.card) == ("play", seat, name) for e in told.events))
            for name in hands[seat] - hands[1 - seat]:
                alone[name, seat].append(1 - share if seat else share)
    readings = card_readings(counted(settings, 5, range(40, 200), ("normie", "idiot"), seats == "swap"))
    for name, reading in zip(names, readings.values(), strict=True):
        assert reading.play_rate.value == pytest.approx(fmean(played[name]))
        assert reading.power.value == pytest.approx(fmean(fmean(alone[name, seat]) for seat in range(2)) - 0.5)


def test_power_is_the_rise_in_win_share_in_a_game_that_can_be_worked_out():
    # Only the two starting cards are ever played. An Ace wins in time, and White is first if both have one.
    deck = Deck((Card("Ace", 100, 1, 1, 1), Card("Blank", 0, 1, 100, 3)))
    settings = settings_of("gamma", deck=deck, deck_size=4, round_limit=1, slots=1, bank=None, matches=1)
    ace = card_readings(counted(settings, 1, range(20_000)))[0]
    # `normie` saves for a Blank and never draws, so a side has the Ace in half of the games. With it, White wins
    # unless Black's blocks it, which leaves the game unfinished: 75% against 25% without, and the same for Black.
    assert ace.play_rate.low < 0.5 < ace.play_rate.high
    assert ace.power.value == 0.5


@pytest.mark.parametrize(("players", "swap"), [(("normie", "normie"), False), (("normie", "idiot"), True)])
def test_the_intervals_cover_95_in_100(players, swap):
    settings = shipped("alpha")
    tallies = [counted(settings, key, range(400), players, swap) for key in range(300)]
    whole = counted(settings, -1, range(200_000), players, swap)
    truth = card_readings(whole)
    for part in ("power", "play_rate"):
        readings = (item for tally in tallies for item in card_readings(tally).items())
        pairs = [(getattr(each, part), getattr(truth[kind], part)) for kind, each in readings]
        assert 0.93 < fmean(found.low <= true.value <= found.high for found, true in pairs) < 0.975
    for read in (power_spread, lowest_play_rate):
        true = read(whole).value
        assert fmean(found.low <= true <= found.high for found in map(read, tallies)) >= 0.95


def test_cards_that_are_all_alike_have_a_spread_whose_interval_reaches_0():
    settings = settings_of(deck=Deck(tuple(Card(f"c{n}", 3, 4, 3, 1) for n in range(16))), deck_size=16)
    mixed = replace(settings, variant="beta")
    assert fmean(power_spread(counted(mixed, key, range(500), ("idiot", "idiot"))).low == 0 for key in range(60)) > 0.94


def test_counts_add_up_and_change_nothing_else():
    settings = shipped("gamma")
    parts = counted(settings, 1, range(6), swap=True) + counted(settings, 1, range(6, 50), swap=True)
    assert parts == counted(settings, 1, range(50), swap=True)
    with_cards, without = (duel("games=50", "per_game=true", f"cards={each}") for each in ("true", "false"))
    assert without["cards"] == [] and with_cards["numbers"] == without["numbers"]
    assert len({Path(each["output_dir"], "games.csv").read_bytes() for each in (with_cards, without)}) == 1


def test_a_power_that_no_deal_can_show_is_unknown():
    card = "- {{name: {}, attack: 2, health: 2, cost: 1, share: {}}}\n"
    write("deck.yaml", "cards:\n" + card.format("A", 99) + card.format("B", 1))
    result = duel("deck=deck.yaml", "games=20")
    assert [(c["power"], c["power_low"], c["play_rate"], c["copies"]) for c in result["cards"]] == [
        (None, None, 1, 10),
        (None, None, 0, 0),
    ]
    console = Console(record=True, width=120)
    console.print(*load("duel").lines(result))
    assert console.export_text().count("unknown") == 2 and "unknown" in chart(result)[0]


def test_a_told_game_and_a_designers_game_have_no_cards():
    assert duel("games=1")["cards"] == duel(f"game={PIG}", "games=4")["cards"] == []


def test_balancing_mends_an_overpowered_card_and_a_dead_one():
    write("ideal.yaml", "power_spread: {at_most: 45%}\nlowest_play_rate: {at_least: 15%}")
    words = ["game=alpha-balanced", "search=grid", "ideal=ideal.yaml", "space=none", "top=4"]
    result = quick(
        *words, "space.deck.Wolf.health=[4,12]", "space.deck.Boar.cost=[3,60]", "fresh_games=4000", "effects=2"
    )
    assert result["balanced"] and result["winner"]["settings"] == {"deck.Wolf.health": 4, "deck.Boar.cost": 3}
    off = {tuple(entry["settings"].values()): entry["off"] for entry in result["top"]}
    assert "power_spread" in off[12, 3] and "lowest_play_rate" in off[4, 60]
    again = quick(*words[:2], f"ideal={result['output_dir']}/ideal.yaml", "space=none", "space.life=26")
    assert again["winner"]["metrics"]["power_spread"]["at_most"] == 0.45
    with pytest.raises(UserError, match="power_spread is not a metric of Pig"):
        quick(f"game={PIG}", "ideal=ideal.yaml")
