"""One game after another, with a question to a user's class for each of its moves.

Games keep their order, because a class in plain Python may remember things from one to the next. A compiled class is
called by its address. For any other the kernel returns with the question, and is called again with the answer.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.compiled import Ints, as_int64, hot, inner
from engine.farkle.dice import MOST_THROWS, coin, retry_index, roll, tilt
from engine.farkle.position import (
    PlayerState,
    Position,
    is_over,
    join_leaders,
    may_take_over,
    minimum,
    position_among,
    settle,
    starting,
)
from engine.farkle.rules import MOST_PLAYERS
from engine.farkle.simulate.rolls import Rolls, roll_one
from engine.farkle.simulate.roster import entry_in
from engine.farkle.style import (
    ALWAYS,
    NEVER,
    NO_SET,
    Style,
    bank_chance,
    choose,
    final_choice,
    fitting,
    plan,
    takes_over,
)
from engine.farkle.tables import Tables
from engine.random import draw

# The columns of a player's row: the addresses of its `Asker`, of that one's memory, and of three of its methods.
OBJECT, MEMORY, BEGIN, CHOOSE, TAKE_OVER = range(5)
BUILT_IN, PLAIN = 0, -1  # in place of a method's address
# The desk begins with a call: the object and the arguments, which the three words of the result replace.
CALL = 12 + MOST_PLAYERS
_POINTS, _LEFT, BANKS = _DECIDES, _, _TAKES = range(3)
KEY, FIRST_DEAL, ROTATIONS, LIMIT, GAME, END, PLAYER, _IS_WAITING, _IS_BEGUN, _TURNS, _TURN, _HAND, _THROW = range(
    CALL, CALL + 13
)
_SCORES, _OPENED, _STREAKS, _FARKLES, DESK = range(_THROW + 1, _THROW + 2 + 4 * MOST_PLAYERS, MOST_PLAYERS)
DONE, FAILED = 0, 1  # what the kernel returns if it has no question
_WON, _ENDLESS, _ASKS = -1, -2, -3  # in place of a bank; the last one less what the kernel returns
_OFFER = -1  # in place of the index of a throw


@intrinsic  # type: ignore[untyped-decorator]
def _fails(typing: Any, address: Any, memory: Any, desk: Any) -> Any:
    """Call a method that engine.generic has compiled."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word, words = ir.IntType(64), context.make_array(desk)(context, builder, values[2]).data
        method = builder.inttoptr(values[0], ir.FunctionType(ir.IntType(8), [word, words.type, word]).as_pointer())
        return builder.trunc(builder.call(method, [values[1], words, word(0)]), ir.IntType(1))

    return types.boolean(address, memory, desk), code


@inner
def ask(
    tables: Tables, asker: Ints, method: int, position: Position, seen: tuple[int, int, int, int, float], desk: Ints
) -> int:
    """Return DONE if the answer is on the desk. `seen` is the roll, its tilt, the hand, the turn and the chance."""
    if desk[_IS_WAITING]:
        desk[_IS_WAITING] = False
        return DONE
    unit, me = tables.unit, position.me
    desk[0], desk[1], desk[2], desk[3], desk[4] = asker[OBJECT], seen[0], seen[1], seen[2], seen[3] * unit
    desk[5], desk[6], desk[7], desk[8] = (
        me.score * unit,
        position.opponent * unit,
        position.seat + 1,
        position.last_turn,
    )
    desk[9], desk[10], desk[11] = minimum(tables, me.opened) * unit, me.streak, as_int64(seen[4] * 2.0**53)
    for seat in range(MOST_PLAYERS):
        desk[12 + seat] = desk[_SCORES + seat] * unit
    if asker[method] == PLAIN:
        desk[_IS_WAITING] = True
        return method
    return FAILED if _fails(asker[method], asker[MEMORY], desk) else DONE


@inner
def option_answered(tables: Tables, throw: int, desk: Ints) -> int:
    throws, option = tables.throws, throw
    while throws.points[option] * tables.unit != desk[_POINTS] or throws.left[option] != desk[_LEFT]:
        option += 1
    return option


@inner
def _answer_offer(tables: Tables, style: Style, asker: Ints, position: Position, deal: int, desk: Ints) -> int:
    """Start the turn, with what the one before it left or afresh."""
    turn, hand, takes = desk[_TURN], tables.whole, False
    if tables.piggyback and may_take_over(tables, position, turn):
        hand, decides = as_int64(tables.throws.bare[desk[_HAND]]), False
        if asker[TAKE_OVER] != BUILT_IN:
            seen = 0, 0, hand, turn, coin(deal, desk[_TURNS], as_int64(MOST_THROWS))
            stop = ask(tables, asker, as_int64(TAKE_OVER), position, seen, desk)
            if stop:
                return stop
            decides, takes = desk[_DECIDES] != 0, desk[_TAKES] != 0
        if not decides:
            takes = takes_over(tables, style, position, turn, as_int64(tables.throws.size[hand]))
    desk[_TURN], desk[_HAND], desk[_THROW] = turn * takes, hand if takes else tables.whole, 0
    return DONE


@inner
def _play_turn(
    tables: Tables, rolls: Rolls, style: Style, asker: Ints, position: Position, deal: int, desk: Ints
) -> int:
    """Go on with the turn, and return what it banks. A throw that waited for its answer is simply thrown again."""
    stop = _answer_offer(tables, style, asker, position, deal, desk) if desk[_THROW] == _OFFER else DONE
    if stop:
        return _ASKS - stop
    throws, made, turns = tables.throws, plan(tables, style, position), desk[_TURNS]
    turn, hand, index, misses = desk[_TURN], desk[_HAND], desk[_THROW], 0
    while index < MOST_THROWS:
        attempt = retry_index(index, misses)
        number = roll_one(rolls, throws, hand, deal, turns, attempt)
        if tables.instant_wins and rolls.wins[number]:
            return _WON
        throw = as_int64(rolls.first_option[number])
        throw = fitting(tables, made, throw, turn) if tables.lands else throw
        if throw == NO_SET or not throws.left[throw]:
            misses += 1
            if misses < tables.tries and throws.size[hand] == 1:
                continue
            return 0
        if asker[CHOOSE] == BUILT_IN:
            option, level = choose(tables, style, made, throw, turn)
        else:
            at = deal, turns, attempt, as_int64(throws.ways[hand])
            seen = roll(*at), tilt(*at), hand, turn, coin(deal, turns, index)
            stop = ask(tables, asker, as_int64(CHOOSE), position, seen, desk)
            if stop:
                desk[_TURN], desk[_HAND], desk[_THROW] = turn, hand, index
                return _ASKS - stop
            option, level = option_answered(tables, throw, desk), ALWAYS if desk[BANKS] else NEVER
        choice = final_choice(tables, style, made, throw, turn, option, level)
        turn, hand = turn + throws.points[choice.option], as_int64(throws.left[choice.option])
        if choice.banks and (style.bank_chance == 1 or coin(deal, turns, index) < bank_chance(style, choice)):
            desk[_HAND] = hand
            return as_int64(turn)
        index, misses = index + 1, 0
    return _ENDLESS


@inner
def _state(desk: Ints, seat: int) -> PlayerState:
    return PlayerState(desk[_SCORES + seat], desk[_OPENED + seat] != 0, desk[_STREAKS + seat])


@inner
def _stand(desk: Ints, seat: int, state: PlayerState) -> None:
    desk[_SCORES + seat], desk[_OPENED + seat], desk[_STREAKS + seat] = state


@inner
def _leaders(seats: int, desk: Ints) -> int:
    leaders, best = 0, desk[_SCORES]
    for seat in range(seats):
        leaders, best = join_leaders(leaders, best, seat, desk[_SCORES + seat])
    return leaders


@inner
def _play_game(roster: Ints, askers: Ints, deal: int, starter: int, desk: Ints) -> int:
    """Go on with the game, and return its winners."""
    seats = len(roster)
    seat, player = desk[_TURNS] % seats, (desk[_TURNS] + starter) % seats
    while True:
        tables, rolls, style, _, _, _ = entry_in(roster[player])
        following, best = (seat + 1) * (seat + 1 < seats), ALWAYS
        for other in range(seats):
            best = max(best, ALWAYS if other == seat else desk[_SCORES + other])
        position = position_among(tables, seat, _state(desk, seat), best, _state(desk, following))
        banked = _play_turn(tables, rolls, style, askers[player], position, deal, desk)
        if banked < _ASKS:
            desk[PLAYER] = player
            return banked
        desk[_TURNS] += 1
        if banked < 0:
            return as_int64((banked == _WON) << seat)
        after = settle(tables, position.me, banked)
        _stand(desk, seat, after)
        desk[_FARKLES + seat] += banked == 0
        if is_over(tables, position, after.score):
            return _leaders(seats, desk)
        if desk[_TURNS] >= desk[LIMIT]:
            return 0
        desk[_TURN], desk[_THROW] = banked, _OFFER
        seat, player = following, (player + 1) * (player + 1 < seats)


@hot
def play_on(roster: Ints, askers: Ints, desk: Ints, results: Ints) -> int:
    """Play from the desk's GAME up to its END. Return DONE, FAILED, or the method that its PLAYER is to answer by.

    `roster` and `askers` have a row for each player. A column of `results` gets the fields of `Games`.
    """
    seats, tables = len(roster), entry_in(roster[0]).tables
    while desk[GAME] < desk[END]:
        if not desk[_IS_BEGUN]:
            for each in range(seats):
                _stand(desk, each, starting(tables, each))
                asker = askers[each]
                desk[_FARKLES + each], desk[0] = 0, asker[OBJECT]
                if asker[BEGIN] > BUILT_IN and _fails(asker[BEGIN], asker[MEMORY], desk):
                    return FAILED
            desk[_IS_BEGUN], desk[_TURNS], desk[_TURN], desk[_THROW] = 1, 0, 0, _OFFER
        game = desk[GAME]
        deal, starter = divmod(game, desk[ROTATIONS])
        winners = _play_game(roster, askers, draw(desk[KEY], desk[FIRST_DEAL] + deal), starter, desk)
        if winners < 0:
            return _ASKS - winners
        results[0, game] = winners
        for seat in range(seats):
            row = 1 + (seat + starter) % seats
            results[row, game] = (desk[_TURNS] + seats - 1 - seat) // seats
            results[row + seats, game] = desk[_SCORES + seat] * tables.unit
            results[row + 2 * seats, game] = desk[_FARKLES + seat]
        desk[GAME], desk[_IS_BEGUN] = game + 1, 0
    return DONE
