"""`farkle play`"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.dice import MOST_THROWS
from engine.farkle.personas.base import dice_words
from engine.farkle.rules import Rules
from evolve.files import schema
from evolve.files.names import set_words
from evolve.files.text import user_path
from evolve.files.write import refuse_to_replace, shell_word
from evolve.games.farkle.log_rows import Noted, log_rows, logged_settings
from evolve.games.game import Game
from evolve.games.registry import FILE_GROUPS, game_of
from evolve.games.seating import Seating, implied_options
from evolve.games.stated import StatedGame
from evolve.games.summary import Seated, against, endings, seated_names, seated_text
from evolve.launch.command import Command
from evolve.matches.scheduler import Match
from evolve.output.csv_file import write_csv
from evolve.output.terminal import dice_text, heading, story_text
from evolve.runs.results import Fields, Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config, Games
from evolve.settings.recorded import Seeded

IGNORED = ("per_game", "method", "track", "ray")  # so that a batch's command line replays as it is
_MOST_LOGGED = 1000  # games


@dataclass(frozen=True, kw_only=True)
class Settings(Seeded, Seating):
    replay: Games
    games: Games | None
    log: str | None
    overwrite: bool


class Job(NamedTuple):
    settings: Settings
    game: Game
    match: Match


@dataclass(frozen=True, kw_only=True)
class ToldThrow(Result):
    turn_number: int
    player: str
    seat: int
    dice: list[int | str]
    kept: list[int | str]
    points: int
    turn: int  # with these points; for a farkle, what was lost
    action: str
    why: str
    scores: list[int]
    dice_left: int | None = optional()  # by the bank that may be taken over, whose `points` these are
    thrown: list[str] | None = optional()  # the dice behind `dice` and `kept`, if anyone has their own
    set_aside: list[str] | None = optional()


@dataclass(frozen=True, kw_only=True)
class ToldFarkle(Result):
    throws: list[ToldThrow]
    scores: list[int]
    turns: int
    farkles: list[int]
    endless_turn: bool | None = optional()


@dataclass(frozen=True, kw_only=True)
class ToldGame(Result):
    seated: Seated = inline()
    starter: str
    result: str  # the only winner, or else `draw` or `unfinished`
    winners: list[str]
    farkle: ToldFarkle | None = inline()
    events: list[Fields] | None = optional()  # of any other game
    seed: int
    replay: int
    log: Path | None = optional()
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    players = settings.players(game := game_of(settings))
    game.check(players)
    match = game.match(players, settings.fixed_seed, settings.games or settings.replay, settings.seats == "swap")
    if settings.replay > match.games.stop:
        raise UserError(
            f"replay: {settings.replay} is past the batch's {settings.games} games, which are numbered from 1"
        )
    if settings.log is not None:
        if not game.stated().is_farkle:
            raise UserError("log: only games of Farkle can be saved as a log")
        if (settings.games or 1) > _MOST_LOGGED:
            raise UserError(f"games: a log gets every game of the batch, and at most {_MOST_LOGGED:,}. Give fewer.")
        if (path := user_path(settings.log)).suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise UserError(f"log: the log is a CSV, which any spreadsheet opens. Name it {path.with_suffix('.csv')}")
        refuse_to_replace(path, settings.overwrite)
    return Job(settings, game, match)


def run(job: Job, session: Session) -> ToldGame:
    settings, game, match = job
    session.note(*game.origin_notes(match.players))
    story, stated = game.tell(match, settings.replay - 1, session.watcher), game.stated(match.players)
    only = match._replace(games=range(settings.replay - 1, settings.replay))
    starter, result, winners = next(endings(only, story.columns))
    return ToldGame(
        seated=Seated(**seated_names(match.players)),
        starter=starter,
        result=result,
        winners=winners,
        farkle=ToldFarkle.from_json(story.fields) if stated.is_farkle else None,
        events=story.fields.get("events"),
        seed=settings.fixed_seed,
        replay=settings.replay,
        game=stated,
    )


def _names(told: ToldGame) -> dict[str, str]:
    plain = told.seated.as_json()
    return {key: f"{name} ({key})" if [*plain.values()].count(name) > 1 else name for key, name in plain.items()}


def save(job: Job, told: ToldGame, session: Session) -> ToldGame:
    """The log has the whole batch if `games` was given."""
    settings, game, match = job
    if settings.log is None:
        return told
    names, noted = _names(told), []
    for number in match.games if settings.games else [settings.replay - 1]:
        session.progress("Writing the log", number / match.games.stop)
        for x in ToldFarkle.from_json(game.tell(match, number, session.watcher).fields).throws:
            about = {"game": number + 1, "player": names[x.player]}
            noted.append(Noted(about, x.dice, x.kept, x.action, x.thrown or (), x.set_aside or ()))
    return replace(told, log=write_csv(user_path(settings.log), log_rows(noted, settings.rules), settings.csv))


def next_steps(told: ToldGame, store: Sequence[str]) -> Iterator[list[str]]:
    if told.log:
        yield ["review", shell_word(f"log={told.log}"), logged_settings(schema.read(Rules, told.game.rules)), *store]


def _scores_text(scores: list[int]) -> str:
    return " : ".join(map(str, scores))


def _aside_lines(throw: ToldThrow) -> list[str]:
    """Which dice are set aside, where those thrown are not all alike."""
    if not (throw.thrown and throw.set_aside) or len(set(throw.thrown)) < 2:
        return []
    left: list[str] = list((Counter(throw.thrown) - Counter(throw.set_aside)).elements())
    aside = ", ".join(f"{die} ({face})" for die, face in zip(throw.set_aside, throw.kept, strict=True))
    return [f"{'':15}sets aside {aside}" + (f"; leaves {set_words(left)}" if left else "")]


def _ending(told: ToldGame, names: dict[str, str]) -> str:
    if told.result == "draw":
        return f"A draw between {seated_text([names[key] for key in told.winners])}" if len(names) > 2 else "A draw"
    if told.farkle and told.farkle.endless_turn:
        return f"Unfinished: this turn had not ended after {MOST_THROWS:,} throws"
    if told.result == "unfinished":
        return "Unfinished: it was stopped at turn_limit" if told.farkle else "Unfinished"
    return f"{names[told.result]} wins"


def _throws_text(throws: list[ToldThrow], names: dict[str, str]) -> str:
    lines, turn = list[str](), 0
    for throw in throws:
        if throw.turn_number != turn:
            turn = throw.turn_number
            lines.append(f"\nTurn {turn}: {names[throw.player]}")
        if throw.action == "farkle":
            what = f"farkle, loses {throw.turn}"
        elif throw.action == "win":
            what = "wins"
        elif throw.action == "retry":
            what = "throws it again"
        elif not throw.dice:
            what = f"takes over {throw.points}" if throw.action == "take_over" else f"passes up {throw.points}"
            what += f" with {dice_words(throw.dice_left or 0)}"
        else:
            what = f"keeps {dice_text(throw.kept):<11} {throw.points:>+6} = {throw.turn:<5} "
            what += "banks" if throw.action == "bank" else "throws on"
        lines.append(f"  {dice_text(throw.dice):<11}  {what}: {throw.why}")
        lines += _aside_lines(throw)
        lines += [f"  score {_scores_text(throw.scores)}"] if throw.action in ("bank", "farkle") else []
    return "\n".join(lines)


def show(told: ToldGame) -> Iterator[Any]:
    names = _names(told)
    yield heading(f"{against([*names.values()])}: game {told.replay} of seed {told.seed}")
    yield told.game.line
    if farkle := told.farkle:
        yield _throws_text(farkle.throws, names)
        turns = "1 turn" if farkle.turns == 1 else f"{farkle.turns} turns"
        yield heading(f"\n{_ending(told, names)}, {_scores_text(farkle.scores)} after {turns}.")
    else:
        yield f"{names[told.starter]} has the first seat.\n{story_text(told.events or [])}"
        yield heading(f"\n{_ending(told, names)}.")


COMMAND = Command(
    Settings,
    ToldGame,
    check,
    run,
    show,
    save,
    next_steps,
    implied_options=implied_options,
    file_groups=FILE_GROUPS,
    ignored=IGNORED,
)
