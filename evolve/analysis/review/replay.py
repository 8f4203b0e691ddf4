"""A log's throws laid on the engine's own table, which says what is possible and keeps the scores."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations_with_replacement, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet, faces_text
from engine.farkle.exact.advice import checked_player, checked_position, checked_steps
from engine.farkle.patterns import FACES, Dice
from engine.farkle.personas.base import dice_words
from engine.farkle.position import PlayerState, Start, minimum
from engine.farkle.rules import MOST_PLAYERS, Rules, Setup
from engine.farkle.scoring import read_triple
from engine.farkle.simulate.game import GameState, Move, Throw, rotated
from evolve.files.catalogue import Catalogue
from evolve.files.dice_lists import as_set, counted
from evolve.files.game_log import BETWEEN_SETS, Entry, Log, Place, Reading
from evolve.games.farkle.question import Standing, checked_standings
from evolve.output.words import listed
from evolve.settings.common import Farkle
from evolve.settings.dice import SEAT_DICE
from evolve.settings.rules import setup_fields, setup_line

_SEATING_ROWS = 200  # at the start of a game, which show who plays it


class Moment(NamedTuple):
    """A throw, or an offer to take over, and what the player did."""

    place: Place
    game: GameState  # as it stood then
    move: Move | None
    throw: Throw


@dataclass(frozen=True)
class Played:
    """A game as far as it was logged. A throw without its game has no name, and its opponents have none either."""

    name: str | None
    players: list[str]  # by seat
    moments: list[Moment]
    end: GameState


def _dice(cell: str, column: str, catalogue: Catalogue) -> DiceSet:
    return tuple(die for die, count in counted(cell.strip(), catalogue, column) for _ in range(count))


def _between_two(rules: Rules, more: dict[str, Any]) -> tuple[int, tuple[PlayerState, ...]]:
    """The seat and the standings. Without a seat it is the first in which the position can arise, as in `advise`."""
    errors = []
    me, opponent = (
        checked_player(rules, keys, more[keys[0]], more.get(keys[1], 0), more.get(keys[2]))
        for keys in ([side + end for end in ("", "_farkles", "_opened")] for side in ("me", "opponent"))
    )
    for seat in [more["seat"] - 1] if "seat" in more else range(2):
        try:
            checked_position(rules, seat, me, opponent)
            return seat, tuple(rotated([me, opponent], seat))
        except UserError as error:
            errors.append(error)
    raise errors[0]


def _at_a_table(rules: Rules, more: dict[str, Any]) -> tuple[int, tuple[PlayerState, ...]]:
    columns = more["scores"], more.get("farkles", [0] * rules.players), more.get("opened", [None] * rules.players)
    if any(len(each) != rules.players for each in columns):
        raise UserError(f"farkles and opened need a value for each of the {rules.players} scores")
    seat = more["seat"] - 1
    return seat, checked_standings(rules, list(map(Standing, *columns)), seat)


def _in_hand_order(game: GameState, faces: Dice, kinds: DiceSet) -> Dice:
    if kinds and Counter(kinds) != Counter(game.thrown):
        names = ", ".join(die.id for die in game.thrown)
        raise UserError(f"kinds should list the dice to throw here, which are {names}")
    if not kinds and game.thrown[0] is not game.thrown[-1]:
        raise UserError("these dice differ, so name the die that shows each face in a column headed kinds")
    return tuple(face for _, face in sorted(zip(map(game.thrown.index, kinds), faces, strict=False))) or faces


def _lay_a_farkle(game: GameState) -> None:
    """Any will do, since all farkles of a hand end alike."""
    for numbers in combinations_with_replacement(range(len(FACES)), len(game.thrown)):
        game.resume(game.start, tuple(die.faces[at] for die, at in zip(game.thrown, numbers, strict=True)))
        if not (game.keeps or game.wins_at_once):
            return
    raise UserError(f"{dice_words(len(game.thrown))} cannot farkle under these rules")


def _move(game: GameState, entry: Entry, keep: Dice, kinds: DiceSet) -> Move | None:
    if game.wins_at_once:
        return None
    if not game.keeps:
        if keep or entry.bank:
            raise UserError(f"{faces_text(game.dice)} is a farkle, so nothing can be {'kept' if keep else 'banked'}")
        return None
    if any(keep.count(face) > game.dice.count(face) for face in keep):
        raise UserError(f"{faces_text(keep)} is kept, but the throw is {faces_text(game.dice)}")
    if not keep:
        raise UserError(f"nothing is kept, but this is no farkle: {faces_text(game.keeps[0].dice)} scores")
    choice = game.legal_faces(keep)
    if kinds:
        ways = (each for each in game.choices if each.dice == choice.dice)
        named = next((x for x in ways if Counter(game.thrown[at] for at in x.places) == Counter(kinds)), None)
        if named is None:
            raise UserError(f"the dice of kinds_kept do not show {faces_text(keep)}")
        choice = named
    return Move(choice.dice, bool(entry.bank) or choice.points == game.room, "", choice.places, choice)


def _only(readings: Sequence[Reading]) -> Reading:
    if readings[1:]:
        raise UserError("commas part both the dice and the cells, so this row has two meanings. Write dice as 1 5 2")
    return readings[0]


def _lie_apart(before: Entry, entry: Entry) -> bool:
    return entry.place.order > before.place.order + 1


def _has_one_die(entry: Entry | None, player: str) -> bool:
    return bool(entry and entry.player == player and any(len(each.faces) == 1 for each in entry.readings))


@dataclass
class _Replay:
    setup: Setup
    settings: Farkle
    names: Sequence[str]  # of the log's players, in its order
    problems: list[tuple[Place, str]]
    _tables: dict[tuple[DiceSet, ...], GameState] = field(default_factory=dict)

    @cached_property
    def catalogue(self) -> Catalogue:
        """With any dice that the settings `p1_dice` to `p8_dice` define."""
        return self.settings.catalogue.plus(tuple(chain(*self.settings.given_dice.values())))

    def _given(self, place: int) -> DiceSet:
        others = self.settings.dice_of("p2_dice") if place else ()
        return self.settings.dice_of(SEAT_DICE[place], others) if place < len(SEAT_DICE) else others

    @cached_property
    def _catalogues(self) -> dict[str, Catalogue]:
        """By player, since two may each have a die of their own under one name."""
        given = dict(zip(self.names, map(self._given, range(len(self.names))), strict=True))
        by_set = {dice: self.catalogue.plus(dice) for dice in given.values()}
        return {name: by_set[dice] for name, dice in given.items()}

    def _kinds(self, entry: Entry, column: str) -> DiceSet:
        return _dice(entry.more[column], column, self._catalogues[entry.player]) if column in entry.more else ()

    def sets(self, entries: Sequence[Entry]) -> dict[str, DiceSet]:
        """Each player's first whole set under `kinds`, or else the dice that the settings give."""
        sets = {"": self._given(1)} | {name: self._given(place) for place, name in enumerate(self.names)}
        for entry in reversed(entries):
            with suppress(UserError):  # which is reported when the row is played
                if len(kinds := self._kinds(entry, "kinds")) == self.settings.rules.dice:
                    sets[entry.player] = as_set(kinds)
        return sets

    def _new_game(self, sets: Sequence[DiceSet]) -> GameState:
        if (key := tuple(sets)) not in self._tables:
            setup = replace(self.setup, rules=replace(self.setup.rules, players=len(sets)))
            self._tables[key] = GameState(setup, 0, 0, sets)
        return copy.copy(self._tables[key])

    def _play(self, game: GameState, entry: Entry, tries_again: bool = False) -> Iterator[Moment]:
        """The number of dice shows whether a player took over. After hot dice, that is taken for granted."""
        counts = {len(game.thrown), *([game.setup.rules.dice] if game.offer else [])}
        if not (fitting := [each for each in entry.readings if len(each.faces) in (0, *counts)]):
            thrown, due = len(entry.readings[0].faces), " or ".join(map(str, sorted(counts)))
            raise UserError(f"the throw has {dice_words(thrown)}, but {entry.player} has {due} to throw")
        faces, keep = _only(fitting)
        if game.offer:
            if not faces and "take_over" not in entry.more:
                raise UserError(f"{entry.player} could take over, so give the dice, or yes or no under take_over")
            move = Move((), False, take_over=entry.more.get("take_over", len(faces) == game.offer.dice))
            yield Moment(entry.place, copy.copy(game), move, game.play(move))
            if len(faces) not in (0, len(game.thrown)):
                raise UserError(f"the throw has {dice_words(len(faces))}, which contradicts take_over")
        elif entry.more.get("take_over") and entry.game is not None:
            raise UserError(f"there is nothing that {entry.player} may take over under these rules")
        if faces:
            game.resume(game.start, _in_hand_order(game, faces, self._kinds(entry, "kinds")))
        else:
            _lay_a_farkle(game)
        made, before = _move(game, entry, keep, self._kinds(entry, "kinds_kept")), copy.copy(game)
        game.misses = 0 if tries_again else game.tables.tries - 1  # so that a log may leave out a die's first misses
        yield Moment(entry.place, before, made, game.play(made))

    def _find_the_place(self, game: GameState, seat: int, entry: Entry) -> None:
        """Go on after a faulty row. The scores are unknown, so stand where they forbid nothing."""
        standings = (PlayerState(0, True, 0),) * len(game.sets)
        game.resume(Start(seat, standings, 0, 0, True))
        count, kinds = len(entry.readings[0].faces), self._kinds(entry, "kinds")
        if kinds or 0 < count < len(game.thrown):
            game.resume(game.start._replace(hand=game.hands.number(kinds or game.thrown[:count])))
        game.resume(game.start._replace(turn=minimum(game.tables, True)))

    def _seating(self, entries: Sequence[Entry]) -> list[str]:
        """Whoever has about as many turns as the others, so that a mistyped name gets no seat."""
        turns = Counter([entries[0].player])
        for before, entry in pairwise(entries[:_SEATING_ROWS]):
            if _lie_apart(before, entry) and max(turns.values()) > 1:
                break
            turns[entry.player] += entry.player != before.player
        players = [name for name, count in turns.items() if 2 * count >= sorted(turns.values())[len(turns) // 2]]
        least = 2 if max(turns.values()) > 1 else self.setup.rules.players
        return players + [""] * (least - len(players))

    def games(self, entries: Sequence[Entry]) -> Iterator[Played]:
        """The rows that name one game. After its end, that name may serve again further down."""
        while entries:
            if len(players := self._seating(entries)) > MOST_PLAYERS:
                self.problems.append((entries[0].place, f"{len(players)} play this game; the limit is {MOST_PLAYERS}"))
                return
            played, used = self._game(entries, players)
            entries = entries[used:]
            yield played

    def _game(self, entries: Sequence[Entry], players: list[str]) -> tuple[Played, int]:
        """One game, and how many of the rows it took."""
        sets = self.sets(entries[:_SEATING_ROWS])
        game, name = self._new_game([sets[each] for each in players]), entries[0].game
        played, is_lost, is_sure, misses = Played(name, players, [], game), False, True, 0
        for at, entry in enumerate(entries):
            if game.winners is not None and is_sure:
                if not name or _lie_apart(entries[at - 1], entry):
                    return played, at
                scores = " : ".join(map(str, game.scores))
                self.problems.append((entry.place, f"game {name} was over at {scores}; check rules.target and .ending"))
                is_sure = False
            if not entry.readings:
                is_lost, is_sure = True, False
                continue
            try:
                if entry.player not in players:
                    raise UserError(f"{entry.player} has no seat in this game of {listed(filter(None, players))}")
                if is_lost or game.winners is not None:
                    self._find_the_place(game, players.index(entry.player), entry)
                if entry.player != (mover := players[game.seat] or "the next player"):
                    cause = "did not bank in the row before" if game.turn else "comes next"
                    raise UserError(f"it is not {entry.player}'s turn, since {mover} {cause}")
                following = entries[at + 1] if at + 1 < len(entries) else None
                tries_again = misses + 1 < game.tables.tries and _has_one_die(following, entry.player)
                played.moments.extend(self._play(game, entry, tries_again))
                is_lost, misses = False, misses + 1 if played.moments[-1].throw.action == "retry" else 0
            except UserError as error:
                self.problems.append((entry.place, str(error)))
                is_lost, is_sure = True, False
        return played, len(entries)

    def _others(self, entry: Entry, count: int) -> list[DiceSet]:
        """The sets of those who follow the player of a throw without its game."""
        if not (cell := entry.more.get("opponent_kinds")):
            return [self._given(place + 1) for place in range(count)]
        sets = [as_set(_dice(each, "opponent_kinds", self.catalogue)) for each in cell.split(BETWEEN_SETS)]
        if len(sets) not in (1, count):
            raise UserError(f"opponent_kinds has {len(sets)} sets; give one for all opponents, or one for each")
        return sets if sets[1:] else sets * count

    def loose(self, entry: Entry, sets: dict[str, DiceSet]) -> Played:
        """A throw or an offer in the position that its row states."""
        more, count = entry.more, len(entry.more.get("scores", (0, 0)))
        if not 2 <= count <= MOST_PLAYERS:
            raise UserError(f"scores should list 2 to {MOST_PLAYERS} seats, as in 4000 650 0")
        if not 1 <= more.get("seat", 1) <= count:
            raise UserError(f"seat is {more['seat']}; write 1 for the player who started the game, and up to {count}")
        rules = self._new_game([()] * count).setup.rules
        seat, standings = (_at_a_table if "scores" in more else _between_two)(rules, more)
        if (turn := checked_steps(rules, "turn", more.get("turn", 0))) < 0:
            raise UserError(f"turn is {more['turn']}, but a turn's points are never negative")
        own = as_set(self._kinds(entry, "player_kinds")) if "player_kinds" in more else sets[entry.player]
        game = self._new_game(rotated([own, *self._others(entry, count - 1)], -seat))
        game.resume(Start(seat, standings, 0, 0, True))
        faces, players = _only(entry.readings).faces, rotated([entry.player, *[""] * (count - 1)], -seat)
        if "offer" in more:
            if 0 < more["offer"] <= rules.bank_dice:
                game.resume(Start(seat, standings, turn, game.hands.number(game.thrown[: more["offer"]]), True))
            if not game.offer:
                raise UserError(
                    f"{entry.player} may not take over {more.get('turn', 0)} with {dice_words(more['offer'])}"
                )
            return Played(None, players, list(islice(self._play(game, entry), None if faces else 1)), game)
        if not 0 < len(faces) <= rules.dice:
            raise UserError(f"the throw has {dice_words(len(faces))}; give 1 to {rules.dice}")
        if "turn" not in more and len(faces) < rules.dice:
            raise UserError("turn is empty, but dice have been set aside; give their points")
        triple = read_triple(rules.melds, [face for face in more.get("triple", "") if face.isdigit()], len(faces))
        hand = game.hands.number(self._kinds(entry, "kinds") or game.thrown[: len(faces)], triple)
        game.resume(game.start._replace(turn=turn, hand=hand))
        return Played(None, players, list(self._play(game, entry)), game)


def replayed(log: Log, settings: Farkle, path: Path) -> list[Played]:
    """The games in the order of the log. If any rows are impossible, all of them are listed in one error."""
    setup = replace(settings.setup, turn_limit=max(settings.turn_limit, len(log.entries) + 1))
    replay = _Replay(setup, settings, list(dict.fromkeys(each.player for each in log.entries)), list(log.problems))
    games, by_name = list[Played](), dict[str, list[Entry]]()
    sets = replay.sets([each for each in log.entries if each.game is None])
    for entry in log.entries:
        if entry.game is not None:
            by_name.setdefault(entry.game, []).append(entry)
        elif entry.readings:
            try:
                games.append(replay.loose(entry, sets))
            except UserError as error:
                replay.problems.append((entry.place, str(error)))
    games += [each for entries in by_name.values() for each in replay.games(entries)]
    if problems := sorted(dict(reversed(replay.problems)).items()):
        count = "1 row is" if len(problems) == 1 else f"{len(problems):,} rows are"
        lines = (f"  {place}: {problem}" for place, problem in problems)
        raise UserError("\n".join([f"{path}: {count} impossible under {setup_line(setup_fields(setup))}.", *lines]))
    return sorted(games, key=lambda each: each.moments[0].place)
