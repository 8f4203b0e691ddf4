"""`farkle play`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.farkle.simulate.told import tell
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle import FarkleGame, farkle_match
from evolve.games.farkle_summary import PLAYERS, result_name
from evolve.output.terminal import dice_text, heading
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Games, Seeded, Store
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line

IGNORED = ("per_game", "method", "track", "ray")  # so that a batch's command line replays as it is


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Seeded, Farkle):
    p1: Any
    p2: Any
    replay: Games
    seats: Literal["fixed", "swap"]
    games: Games | None


class Job(NamedTuple):
    settings: Settings
    players: tuple[Player, Player]


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    roster = Roster(settings)
    players = roster.player(settings.p1, "p1"), roster.player(settings.p2, "p2")
    check_playable(players, settings.rules, exact=False)
    if (games := settings.games) and settings.replay > games + (games % 2 if settings.seats == "swap" else 0):
        raise UserError(f"replay: {settings.replay} is past the batch's {games} games, which are numbered from 1")
    return Job(settings, players)


def run(job: Job, session: Session) -> Result:
    settings, setup = job.settings, job.settings.setup
    session.note(*origin_notes(job.players, setup))
    match = farkle_match(*job.players, settings.seats == "swap", settings.fixed_seed)
    pairing = FarkleGame(setup, settings.root, job.players, session.watcher).pairing(match)
    game, swapped = pairing.game(settings.replay)
    step = -1 if swapped else 1  # between seats and players, either way
    throws = [
        throw._asdict()
        | {"player": PLAYERS[throw.seat ^ swapped], "seat": throw.seat + 1, "scores": list(throw.scores[::step])}
        for throw in tell(game, *pairing.players[::step])
    ]
    assert game.result is not None
    return {
        **{key: player.name for key, player in zip(PLAYERS, job.players, strict=True)},
        "starter": PLAYERS[swapped],
        "result": result_name(game.result, swapped),
        "scores": list(game.scores[::step]),
        "turns": game.turns,
        "farkles": game.farkles[::step],
        "throws": schema.as_data(throws),
        "seed": settings.seed,
        "replay": settings.replay,
        **setup_fields(setup),
    }


def show(result: Result) -> Iterator[Any]:
    names = {key: f"{result[key]} ({key})" if result["p1"] == result["p2"] else result[key] for key in PLAYERS}
    yield heading(f"{names['p1']} against {names['p2']}: game {result['replay']} of seed {result['seed']}")
    lines, turn = [setup_line(result)], 0
    for throw in result["throws"]:
        if throw["turn_number"] != turn:
            turn = throw["turn_number"]
            lines.append(f"\nTurn {turn}: {names[throw['player']]}")
        if throw["action"] == "farkle":
            what = f"farkle, loses {throw['turn']}"
        else:
            what = f"keeps {dice_text(throw['kept']):<11} {throw['points']:>+6} = {throw['turn']:<5} "
            what += "banks" if throw["action"] == "bank" else "throws on"
        lines.append(f"  {dice_text(throw['dice']):<11}  {what}: {throw['why']}")
        lines += ["  score {} : {}".format(*throw["scores"])] if throw["action"] != "throw" else []
    yield "\n".join(lines)
    endings = {"draw": "A draw", "unfinished": "Unfinished: it was stopped at turn_limit"}
    ending = endings.get(result["result"]) or f"{names[result['result']]} wins"
    yield heading(f"\n{ending}, {result['scores'][0]} : {result['scores'][1]} after {result['turns']} turns.")
