"""A game from its rules, step by step, in which a person may have a seat. The private functions run with the runner."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.generic.machines import Plain
from engine.generic.runner import Bot, Play, Runner
from evolve.files.persona_file import Player
from evolve.files.user_code import CodeError
from evolve.games.custom.hiding import Sight, move_words, own_words
from evolve.games.custom.rules import RulesGame
from evolve.runs.session import Watcher

_CALL_SECONDS = 0.2  # after which the watcher may cancel
_MOST_KEPT, _LONGEST = 8, 500  # games under way; characters of an attribute
_WEIGHING = ("mcts", "optimal", "weighted")


class Deal(NamedTuple):
    bots: Sequence[Bot]
    key: int
    number: int
    person: int | None  # the seat whose bot is not asked


class Step(NamedTuple):
    """A position, as far as the person may see it."""

    said: str = ""  # the move that led to it
    position: str | None = None  # in the class's own words
    attributes: str = ""
    seat: int | None = None  # to move
    moves: Sequence[str] = ()  # none if they are another player's secret


class Course(NamedTuple):
    made: Sequence[int] = ()  # the place of each move among those on offer
    steps: Sequence[Step] = ()  # the start, and one after each move
    winners: int | None = None  # a bit for each, once the game is over
    problem: str | None = None  # the mistake in the class that stopped it, whose words may name hidden things
    worths: Mapping[int, Sequence[float]] = {}  # by step: those on which a bot chose its move
    is_given_up: bool = False

    @property
    def is_over(self) -> bool:
        return self.winners is not None or self.is_given_up


# A bot's luck follows from all of its earlier searches, which are not repeated for a game that is kept here.
_under_way: dict[str, tuple[Play, list[int], dict[int, Sequence[float]]]] = {}


def _played_on(runner: Runner, deal: Deal, made: Sequence[int]) -> tuple[Course, bool]:
    """Make these moves, and then let the bots play for a moment. Also says whether they have more to do."""
    name, end = repr((runner.identity, runner.compiled, deal)), time.monotonic() + _CALL_SECONDS
    play, done, worths = _under_way.pop(name, (None, [], {}))
    if play is None or list(made[: len(done)]) != done:
        play, done, worths = runner.begin(deal.bots, deal.key, deal.number, False), [], {}
    try:
        while len(done) < len(made) or (play.moves and play.player != deal.person and time.monotonic() < end):
            index = -1 if play.player == deal.person else play.choose()
            if len(play.moves) > 1 and deal.bots[play.player].kind in ("mcts", "weighted"):
                worths[len(done)] = play.worths
            play.make(index := made[len(done)] if len(done) < len(made) else index)
            done.append(index)
        course = Course(tuple(done), winners=None if play.moves else play.winners, worths=dict(worths))
    except UserError as error:
        return Course(tuple(done), problem=str(error), worths=worths), False
    _under_way[name] = play, done, worths
    for old in list(_under_way)[:-_MOST_KEPT]:
        _under_way.pop(old, None)
    return course, bool(play.moves) and play.player != deal.person


def _steps(
    runner: Runner, deal: Deal, made: Sequence[int], first: int, settings: Sequence[str], seat: int | None
) -> list[Step]:
    """Those from the `first` on, as this seat sees them. This needs a plain runner."""
    assert isinstance(runner.machine, Plain)
    play, steps = runner.begin([Bot("random")] * runner.seats, deal.key, deal.number, False), []
    sight, said = Sight(runner.machine, settings, seat), ""
    for place, index in enumerate((None, *made)):
        if index is not None:
            said = sight.move(play.game, play.moves[index]) if place >= first else ""
            play.make(index)
        if place >= first:
            read, moves = sight.reader(play.game), play.moves if seat in (None, play.player) else ()
            position = own_words(play.game) and read(str)
            lines = (x if len(x) <= _LONGEST else f"{x[:_LONGEST]} …" for x in read(sight.attributes).splitlines())
            offered = [read(partial(move_words, move=each)) for each in moves]
            steps.append(Step(said, position, "\n".join(lines), play.player if play.moves else None, offered))
    return steps


def dealt(game: RulesGame, players: Sequence[Player[Any]], seed: int, number: int, person: int | None) -> Deal:
    """Game `number` of their match, counted from 0, as `farkle play` deals it."""
    seated = [game.named["random"] if seat == person else each for seat, each in enumerate(players)]
    # A game that shuffles must say what a person may see, as it must for a bot that looks ahead.
    game.check(seated if person is None else [*seated, game.named["mcts"]])
    return Deal(game.bots_of(seated), game.match(seated, seed, 1, False).key, number, person)


def hides(game: RulesGame, deal: Deal, course: Course) -> bool:
    """Whether there is something that the person must not see yet."""
    return game.prepared.is_hidden and deal.person is not None and not course.is_over


def _with_steps(game: RulesGame, deal: Deal, course: Course, known: Sequence[Step]) -> Course:
    known = () if game.prepared.is_hidden and course.is_over else known
    seat = deal.person if hides(game, deal, course) else None
    steps = game.run(_steps, deal, course.made, len(known), list(game.own), seat, plain=True)
    return course._replace(steps=(*known, *steps))


def go_on(game: RulesGame, deal: Deal, before: Course, watcher: Watcher) -> Course:
    """Play until the person has to move. What is hidden from them is shown only once the game is over."""
    course, has_more = before, True
    try:
        while has_more:
            watcher.progress(f"The bots play move {len(course.made) + 1:,}", None)
            course, has_more = game.run(_played_on, deal, course.made)
        return _with_steps(game, deal, course, before.steps)
    except CodeError as error:  # a hang, or a position that the class cannot put in words
        if not before.steps:
            raise
        return Course(before.made[: len(before.steps) - 1], before.steps, problem=str(error))


def given_up(game: RulesGame, deal: Deal, course: Course) -> Course:
    """End the game where it stands, so that nothing is hidden any more."""
    course = course._replace(is_given_up=True)
    with suppress(CodeError):  # the steps then stay as they were, and the mistake can still be read
        course = _with_steps(game, deal, course, ())
    return course


class Opinion(NamedTuple):
    """What a bot makes of the moves on offer. It sees no more than the player to move."""

    weigher: Player[Any]
    worths: Sequence[float]  # NaN for a move that its search never tried
    are_shares: bool  # or else sums of features
    choice: int | None  # of a bot that weighs no moves; a search is then the `weigher`
    is_own: bool = False  # whether the move that was made was chosen on these very worths


def _asked(runner: Runner, deal: Deal, made: Sequence[int], bot: Bot) -> Any:
    play = runner.begin([bot] * runner.seats, deal.key, deal.number, False)
    for index in made:
        play.make(index)
    return list(play.view(bot).worths) if bot.kind in _WEIGHING else play.choose()


def opinion(game: RulesGame, deal: Deal, course: Course, at: int, player: Player[Any]) -> Opinion:
    game.check([player])
    bot, made = game.bots_of([player, player])[0], course.made[:at]
    if at in course.worths and deal.bots[course.steps[at].seat or 0] == bot:
        return Opinion(player, course.worths[at], bot.kind != "weighted", None, is_own=True)
    if bot.kind in _WEIGHING:
        return Opinion(player, game.run(_asked, deal, made, bot), bot.kind != "weighted", None)
    search = game.player("mcts" if game.prepared.compiled else "mcts-30", "bot")
    choice = None if bot.kind == "random" else game.run(_asked, deal, made, bot)
    return opinion(game, deal, course, at, search)._replace(choice=choice)
