"""`farkle play`"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.dice import MOST_THROWS
from evolve.files import schema
from evolve.files.dice_lists import set_words
from evolve.games.game import Game
from evolve.games.registry import FILE_GROUPS, game_of, plays_farkle
from evolve.games.seating import Seating, implied_options
from evolve.games.summary import ALL_PLAYERS, against, endings, seated_text
from evolve.games.words import game_line
from evolve.launch.command import Command
from evolve.matches.scheduler import Match
from evolve.output.terminal import dice_text, heading, story_text
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Games, Seeded

IGNORED = ("per_game", "method", "track", "ray")  # so that a batch's command line replays as it is


@dataclass(frozen=True, kw_only=True)
class Settings(Seeded, Seating):
    replay: Games
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    game: Game
    match: Match


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    players = settings.players(game := game_of(settings))
    game.check(players)
    match = game.match(players, settings.fixed_seed, settings.games or settings.replay, settings.seats == "swap")
    if settings.replay > match.games.stop:
        raise UserError(
            f"replay: {settings.replay} is past the batch's {settings.games} games, which are numbered from 1"
        )
    return Job(settings, game, match)


def run(job: Job, session: Session) -> Fields:
    settings, game, match = job
    session.note(*game.origin_notes(match.players))
    story = game.tell(match, settings.replay - 1, session.watcher)
    (ending,) = endings(match._replace(games=range(settings.replay - 1, settings.replay)), story.columns)
    return {
        **{key: player.name for key, player in zip(ALL_PLAYERS, match.players, strict=False)},
        **dict(zip(("starter", "result", "winners"), ending, strict=True)),
        **story.fields,
        "seed": settings.seed,
        "replay": settings.replay,
        **game.fields(match.players),
    }


def _scores_text(scores: list[int]) -> str:
    return " : ".join(map(str, scores))


def _aside_lines(throw: Fields) -> list[str]:
    """Which dice are set aside, where those thrown are not all alike."""
    if not throw["kept"] or len(set(throw.get("thrown", ()))) < 2:
        return []
    left: list[str] = list((Counter(throw["thrown"]) - Counter(throw["set_aside"])).elements())
    aside = ", ".join(f"{die} ({face})" for die, face in zip(throw["set_aside"], throw["kept"], strict=True))
    return [f"{'':15}sets aside {aside}" + (f"; leaves {set_words(left)}" if left else "")]


def _ending(result: Fields, names: dict[str, str]) -> str:
    if result["result"] == "draw":
        return "A draw" + (
            f" between {seated_text([names[key] for key in result['winners']])}" if len(names) > 2 else ""
        )
    if result.get("endless_turn"):
        return f"Unfinished: this turn had not ended after {MOST_THROWS:,} throws"
    if result["result"] == "unfinished":
        return "Unfinished: it was stopped at turn_limit" if plays_farkle(result) else "Unfinished"
    return f"{names[result['result']]} wins"


def _show_throws(result: Fields, names: dict[str, str]) -> Iterator[Any]:
    lines, turn = list[str](), 0
    for throw in result["throws"]:
        if throw["turn_number"] != turn:
            turn = throw["turn_number"]
            lines.append(f"\nTurn {turn}: {names[throw['player']]}")
        if throw["action"] == "farkle":
            what = f"farkle, loses {throw['turn']}"
        elif throw["action"] == "win":
            what = "wins"
        else:
            what = f"keeps {dice_text(throw['kept']):<11} {throw['points']:>+6} = {throw['turn']:<5} "
            what += "banks" if throw["action"] == "bank" else "throws on"
        lines.append(f"  {dice_text(throw['dice']):<11}  {what}: {throw['why']}")
        lines += _aside_lines(throw)
        lines += [f"  score {_scores_text(throw['scores'])}"] if throw["action"] in ("bank", "farkle") else []
    yield "\n".join(lines)
    turns = "1 turn" if result["turns"] == 1 else f"{result['turns']} turns"
    yield heading(f"\n{_ending(result, names)}, {_scores_text(result['scores'])} after {turns}.")


def show(result: Fields) -> Iterator[Any]:
    plain = {key: result[key] for key in ALL_PLAYERS if key in result}
    names = {key: f"{name} ({key})" if [*plain.values()].count(name) > 1 else name for key, name in plain.items()}
    yield heading(f"{against([*names.values()])}: game {result['replay']} of seed {result['seed']}")
    yield game_line(result)
    if plays_farkle(result):
        yield from _show_throws(result, names)
    else:
        yield f"{names[result['starter']]} has the first seat.\n{story_text(result['events'])}"
        yield heading(f"\n{_ending(result, names)}.")


COMMAND = Command(
    Settings, Fields, check, run, show, implied_options=implied_options, file_groups=FILE_GROUPS, ignored=IGNORED
)
