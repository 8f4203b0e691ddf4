"""`farkle play`"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.dice import MOST_THROWS
from engine.farkle.die import written_faces
from engine.farkle.simulate.game import Throw, rotated
from engine.farkle.simulate.told import tell
from evolve.files import schema
from evolve.files.dice_lists import set_words
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import FarkleGame, table_match
from evolve.games.farkle.summary import ALL_PLAYERS, against, listed, result_name, winner_names
from evolve.games.seating import Table
from evolve.output.terminal import dice_text, heading
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Games, Seeded, Store
from evolve.settings.dice import dice_fields
from evolve.settings.players import check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line

IGNORED = ("per_game", "method", "track", "ray")  # so that a batch's command line replays as it is


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Seeded, Table):
    replay: Games
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    players: list[Player]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    players = settings.players()
    check_playable(players, settings.rules, exact=False)
    if (games := settings.games) and settings.replay > table_match(
        players, settings.seats == "swap", 0, games
    ).games.stop:
        raise UserError(f"replay: {settings.replay} is past the batch's {games} games, which are numbered from 1")
    return Job(settings, players)


def _throw_fields(throw: Throw, with_dice: bool) -> Result:
    """If anyone has their own dice, `thrown` and `set_aside` have the ids of the dice behind `dice` and `kept`."""
    fields = throw._asdict() | {"dice": written_faces(throw.dice), "kept": written_faces(throw.kept)}
    del fields["thrown"], fields["places"]
    ids = [die.id for die in throw.thrown]
    aside = [ids[place] for place in sorted(throw.places, key=throw.dice.__getitem__)]
    return fields | {"thrown": ids, "set_aside": aside} if with_dice else fields


def run(job: Job, session: Session) -> Result:
    settings, setup, size = job.settings, job.settings.setup, len(job.players)
    session.note(*origin_notes(job.players, setup))
    match = table_match(job.players, settings.seats == "swap", settings.fixed_seed)
    pairing = FarkleGame(setup, settings.root, job.players, session.watcher).pairing(match)
    game, starter = pairing.game(settings.replay)
    by_seat = rotated(ALL_PLAYERS[:size], starter)
    sets = dice_fields(setup.rules, *(each.persona.dice for each in job.players))
    throws = [
        _throw_fields(throw, bool(sets))
        | {"player": by_seat[throw.seat], "seat": throw.seat + 1, "scores": rotated(throw.scores, -starter)}
        for throw in tell(game, *rotated(pairing.players, starter))
    ]
    assert game.winners is not None
    return {
        **{key: player.name for key, player in zip(ALL_PLAYERS, job.players, strict=False)},
        "starter": by_seat[0],
        "result": result_name(game.winners, starter, size),
        "winners": winner_names(game.winners, starter, size),
        "scores": rotated(game.scores, -starter),
        "turns": game.turns,
        "farkles": rotated(game.farkles, -starter),
        "throws": schema.as_data(throws),
        "seed": settings.seed,
        "replay": settings.replay,
        **({"endless_turn": True} if game.has_endless_turn else {}),
        **sets,
        **setup_fields(setup),
    }


def _scores_text(scores: list[int]) -> str:
    return " : ".join(map(str, scores))


def _aside_lines(throw: Result) -> list[str]:
    """Which dice are set aside, where those thrown are not all alike."""
    if not throw["kept"] or len(set(throw.get("thrown", ()))) < 2:
        return []
    left: list[str] = list((Counter(throw["thrown"]) - Counter(throw["set_aside"])).elements())
    aside = ", ".join(f"{die} ({face})" for die, face in zip(throw["set_aside"], throw["kept"], strict=True))
    return [f"{'':15}sets aside {aside}" + (f"; leaves {set_words(left)}" if left else "")]


def _ending(result: Result, names: dict[str, str]) -> str:
    if result["result"] == "draw":
        return "A draw" + (f" between {listed([names[key] for key in result['winners']])}" if len(names) > 2 else "")
    if result.get("endless_turn"):
        return f"Unfinished: this turn had not ended after {MOST_THROWS:,} throws"
    if result["result"] == "unfinished":
        return "Unfinished: it was stopped at turn_limit"
    return f"{names[result['result']]} wins"


def show(result: Result) -> Iterator[Any]:
    plain = {key: result[key] for key in ALL_PLAYERS if key in result}
    names = {key: f"{name} ({key})" if [*plain.values()].count(name) > 1 else name for key, name in plain.items()}
    yield heading(f"{against([*names.values()])}: game {result['replay']} of seed {result['seed']}")
    lines, turn = [setup_line(result)], 0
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
