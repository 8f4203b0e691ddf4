"""All that the adviser can be told. An action takes a game to the next, or raises a UserError if the rules forbid it.

One that does not apply to the game as it stands, such as a face in another player's turn, returns None.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from engine.errors import SettingError
from engine.farkle.die import JOKER, face_text, written_faces
from engine.farkle.exact.advice import checked_steps
from engine.farkle.hands import hands_under
from engine.farkle.position import PlayerState, minimum, room, settle
from engine.farkle.rules import Setup
from engine.farkle.simulate.game import GameState, Move, Throw, rotated
from engine.farkle.tables import compile_rules
from evolve.games.farkle.question import Question, Standing
from evolve.lab.real_game import RealGame
from evolve.output.terminal import dice_text

_DEEDS = {
    "throw": "kept {kept} and threw on",
    "bank": "banked {turn:,}",
    "farkle": "farkled",
    "retry": "missed with the last die",
    "win": "won at once",
    "take_over": "took over {turn:,}",
    "start_afresh": "started afresh",
}


class Step(NamedTuple):
    """What an action did."""

    game: RealGame
    text: str
    # A game begins anew, or is carried to another table. Then throws are tapped in, and all else is told.
    kind: Literal["new", "carried", "tapped", "told"] = "told"
    played: tuple[Question, Throw] | None = None


Action = Callable[[RealGame], Step | None]


def _deed(game: RealGame, action: str, **about: Any) -> str:
    return f"{game.name} {_DEEDS[action].format(**about)}"


def _after_turn(game: RealGame, state: PlayerState, banked: int, left: int) -> RealGame:
    opened = bool(state.opened) if game.rules.farkle_penalty else None
    standing = Standing(int(state.score) * compile_rules(game.rules).unit, int(state.streak), opened)
    return game.with_standing(game.mover, standing).turn_of(game.mover + 1, (banked, left) if banked else None)


def give_face(game: RealGame, number: int) -> Step | None:
    """The next die shows its face of this number, which for a 1 may be a joker."""
    if (place := game.next_die) is None or not game.dice[place].weights[number - 1]:
        return None
    face = game.dice[place].faces[number - 1]
    game = replace(game, shown=(*game.shown, (place, face)), chosen=None, last_bank=None)
    return Step(game, "the joker" if face == JOKER else f"the face {face_text(face)}", "tapped")


def ask_for(game: RealGame, place: int) -> Step | None:
    """A die of the hand is to get its face next, in place of any that it has."""
    if place not in game.hand or place == game.next_die:
        return None
    shown, face = tuple(each for each in game.shown if each[0] != place), dict(game.shown).get(place)
    text = f"erasing the face {face_text(face)}" if face else f"marking die {place + 1}"
    return Step(replace(game, shown=shown, chosen=place), text, "tapped")


def set_blanks_aside(game: RealGame) -> Step | None:
    """The dice without a face were set aside before the adviser was told of this turn."""
    if not (game.shown and game.blanks):
        return None
    aside = *game.aside, *((place, None) for place in game.blanks)
    return Step(replace(game, aside=aside), "setting the other dice aside")


def play(
    game: RealGame, places: Collection[int] = (), bank: bool = False, take_over: bool | None = None
) -> Step | None:
    """The engine plays the throw, with these places of the hand set aside, or the answer to an offer."""
    if not (question := game.question()) or bool(question.offer) != (take_over is not None):
        return None
    kinds = hands_under(game.rules, question.dice).kinds
    hand = sorted(game.hand, key=lambda place: kinds.index(game.dice[place]))  # as the engine lists it
    kept = {game.hand[at]: question.faces[at] for at in places if at < len(question.faces)}
    engine = GameState(Setup(game.rules), 0, 0, rotated(question.sets, -game.seat))
    engine.resume(question.start, tuple(dict(game.shown)[place] for place in hand))
    engine.misses = game.misses
    throw = engine.play(Move((), bank, places=[hand.index(place) for place in kept], take_over=bool(take_over)))
    left = engine.hands.dice[engine.hand]
    if throw.action == "win":
        after = replace(game, won_at_once=True)
    elif throw.action in ("bank", "farkle"):
        banked = throw.turn if throw.action == "bank" else 0
        after = _after_turn(game, engine.standings[game.seat], banked, len(hand) - len(kept) or game.rules.dice)
    else:
        unseen = [(place, None) for place in range(len(left), game.rules.dice) if question.offer]
        aside = () if len(left) == game.rules.dice else (*game.aside, *kept.items(), *unseen)
        after = replace(game, turn=engine.turn, shown=(), aside=aside, chosen=None, last_bank=None)
        after = replace(after, triple=engine.hands.triples[engine.hand], misses=engine.misses)
    text = _deed(game, throw.action, kept=dice_text(written_faces(throw.kept)), turn=throw.turn)
    return Step(after, text, "tapped", (question, throw))


def end_turn(game: RealGame, banked: int, left: int = 0) -> Step | None:
    """A turn that was not tapped in banks these points and leaves so many dice. 0 points are a farkle."""
    if game.is_over or game.is_advised:
        return None
    tables, position, steps = compile_rules(game.rules), game.position, checked_steps(game.rules, "banked", banked)
    if steps > (spare := room(tables, position)):
        raise SettingError("banked", f"{banked:,} would pass the target, which must be hit exactly")
    if 0 < steps < min(spare, least := minimum(tables, position.me.opened)):
        raise SettingError("banked", f"{banked:,} is less than the {least * tables.unit:,} that this bank needs")
    after = _after_turn(game, settle(tables, position.me, steps), banked, left)
    is_offered = banked and after.is_advised and replace(after, last_bank=(banked, 1)).offer
    if is_offered and not 0 < left <= game.rules.bank_dice:
        raise SettingError("offer", "choose how many were left, or all of them after hot dice")
    return Step(after, _deed(game, "bank" if banked else "farkle", turn=banked))


def win_at_once(game: RealGame) -> Step | None:
    if game.is_over or game.is_advised or not game.rules.instant_win:
        return None
    return Step(replace(game, won_at_once=True), _deed(game, "win"))


def correct_score(game: RealGame, player: int, score: int) -> Step | None:
    """The turn stays where it is. But nobody throws on from the target, so a mover who is put there has banked."""
    if player >= game.rules.players or score == game.scores[player]:
        return None
    # A score above 0 may have been the only sign of a first bank, and a mistake. Any other sign still holds.
    before = game.standings[player]
    opened = True if before.opened and game.scores[player] <= 0 else None
    after = game.with_standing(player, Standing(score, before.farkles, opened))
    if player == game.mover and player in after.at_target and not game.is_over:
        after = after.turn_of(player + 1)
    return Step(after, f"{game.table.whose(player)} score set to {score:,}")


def correct_farkles(game: RealGame, player: int, farkles: int) -> Step | None:
    if not game.rules.farkle_penalty or player >= game.rules.players:
        return None
    after = game.with_standing(player, game.standings[player]._replace(farkles=farkles))
    return Step(after, f"{game.table.whose(player)} farkles in a row set to {farkles}")


def correct_opened(game: RealGame, player: int, opened: bool) -> Step | None:
    if not game.rules.farkle_penalty or player >= game.rules.players:
        return None
    after = game.with_standing(player, game.standings[player]._replace(opened=opened or None))
    return Step(after, f"{game.table.whose(player)} first bank marked as {'made' if opened else 'still to come'}")


def correct_turn(game: RealGame, points: int) -> Step | None:
    return Step(replace(game, turn=points), f"this turn set to {points:,}") if game.is_throwing else None


def correct_triple(game: RealGame, triple: tuple[int, ...]) -> Step | None:
    if not (game.is_throwing and game.rules.add_to_triple) or len(triple) > len(game.aside):
        return None
    return Step(replace(game, triple=triple), f"the triple set to {dice_text(triple) or 'none'}")


def give_turn(game: RealGame, player: int) -> Step | None:
    if player == game.mover or player >= game.rules.players:
        return None
    return Step(game.turn_of(player), f"the turn given to {game.table.names[player]}")
