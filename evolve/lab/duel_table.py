"""The card duel's table as a spectator sees it."""

from collections.abc import Mapping
from typing import Any

from nicegui import ui

from evolve.lab.duels import Event
from evolve.lab.widgets import box

SEATS = ("White", "Black")
_ICONS = {"attack": "bolt", "health": "favorite", "cost": "local_fire_department"}


def _figure(meaning: str, value: object) -> None:
    with box(f"figure {meaning}").props(f"title={meaning}"):
        ui.icon(_ICONS[meaning])
        ui.label(str(value))


def _card(card: Mapping[str, Any], mark: str = "") -> None:
    with box(f"card {mark}"):
        ui.label(card["name"]).classes("card-name")
        with box("card-figures"):
            for meaning in _ICONS:
                _figure(meaning, card[meaning])


def _mark(event: Event, seat: int, slot: int) -> str:
    if event["seat"] == seat and event["slot"] == slot:
        return "struck" if event["what"] == "destroy" else "acting"
    return "struck" if event["seat"] == 1 - seat and event["target"] == slot and event["what"] == "hit" else ""


def _side(event: Event, seat: int, bot: str) -> None:
    side = event["table"]["sides"][seat]
    with box(f"duel-side {SEATS[seat].lower()}"):
        with box("side-head"):
            ui.label(f"{SEATS[seat]} · {bot}").classes("side-name")
            matches = "match" if side["matches"] == 1 else "matches"
            for name, key in (("life", "life"), (matches, "matches"), ("in deck", "in_deck"), ("lost", "destroyed")):
                with box("side-count"):
                    ui.label(str(side[key])).classes(f"count {key}")
                    ui.label(name)
        with box("held"):
            for card in side["hand"]:
                _card(card)
            if not side["hand"]:
                ui.label("no cards in hand").classes("no-cards")
        with box("slots"):
            for slot, card in enumerate(side["row"]):
                mark = _mark(event, seat, slot)
                if card:
                    _card(card, mark)
                else:
                    ui.label(str(slot + 1)).classes(f"card vacant {mark}")


def draw_table(event: Event, bots: tuple[str, str]) -> None:
    """Draw the table just after an event, and mark the cards that took part. White sits at the bottom."""
    _side(event, 1, bots[1])
    with box("middle"):
        bank = event["table"]["bank"]
        ui.label(f"Round {event['round']}" if event["round"] else "The deal").classes("aside")
        ui.label(event["sentence"]).classes("sentence").props("role=status")
        ui.label(f"Bank: {'unlimited' if bank is None else bank}").classes("aside")
    _side(event, 0, bots[0])
    with box("key"):
        for meaning in _ICONS:
            _figure(meaning, meaning)
