"""`farkle duel`"""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from engine.statistics import Estimate
from evolve.commands.batch import play_batch, writing_games
from evolve.files import schema
from evolve.files.write import short_path, write_text
from evolve.games.duel.card_power import RECORDS, measured_cards
from evolve.games.duel.game import CardDuel
from evolve.games.duel.summary import CARD_COLUMNS, CARDS_KEY, PLAYERS, Distribution, DuelResult, card_cells
from evolve.games.game import Game, stated_columns
from evolve.games.registry import FILE_GROUPS, game_of, plays_farkle
from evolve.games.summary import stating
from evolve.launch.command import Command
from evolve.matches.scheduler import Match
from evolve.matches.tally import BY_PLAYER, BY_SEAT, QUANTILES, RESULTS, Columns, Tally
from evolve.output.terminal import estimate_fields, heading, histogram_text, metric_text, share_text, story_text, table
from evolve.plots.cards import card_chart
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Games
from evolve.settings.recorded import Recorded


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded):
    game: dict[str, Any]
    deck: Any = None
    compile: bool = True
    white: str | None
    black: str | None
    games: Games | None
    seats: Literal["fixed", "swap"]
    replay: Games | None
    per_game: bool
    cards: bool = True


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    match: Match


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if plays_farkle(config):
        raise UserError("game=farkle is not for `duel`. Farkle is played with `farkle match` and `farkle play`.")
    game, swap = game_of(settings), settings.seats == "swap"
    white, black = players = [game.player(getattr(settings, key) or game.usual_player, key) for key in PLAYERS]
    if game.seats > 2:
        raise UserError(f"duel is for two players, and this game seats {game.seats}. Use `farkle match`.")
    game.check(players)
    usual = game.affordable(10_000 if game.is_quick(players) else 1000, [players], 2)
    wanted = settings.games or max(usual, settings.replay or 0)
    match = game.match(players, settings.fixed_seed, wanted, swap)
    games, replay = len(match.games), settings.replay or (1 if wanted == 1 else None)
    if replay and replay > games:
        raise UserError(f"replay: {replay} is past the batch's {games} games, which are numbered from 1")
    named: Config = dict(zip(PLAYERS, map(game.reference, players), strict=True))
    settings = replace(settings, games=games, replay=replay, **named, **game.stored())
    return Job(settings, f"{game.name}: {white.name} vs {black.name}", game, match)


def _game_rows(block: Match, columns: Columns) -> Iterator[Fields]:
    """A row for each game, numbered from 1 as `replay=` expects."""
    columns = {name: each for name, each in columns.items() if name != RECORDS}
    lists = {name: (each.astype(int) if each.dtype == bool else each).tolist() for name, each in columns.items()}
    for row, game in enumerate(block.games):
        swapped, result = game % block.games_per_deal, lists["result"][row]
        winner = PLAYERS[result ^ swapped] if result < 2 else None
        values = {name: column[row] for name, column in lists.items()} | {"result": RESULTS[result]}
        yield {"game": game + 1, "starter": PLAYERS[swapped], "winner": winner, **values}


def _last_columns(job: Job) -> Fields:
    named = {key: each.name for key, each in zip(PLAYERS, job.match.players, strict=True)}
    return named | {"seats": job.settings.seats} | stated_columns(job.game, job.settings.seed)


def _distribution(tally: Tally, name: str) -> Distribution:
    estimates = {each: tally.read(name, each) for each in ("mean", *QUANTILES)}
    return Distribution(min=tally.read(name, "min").value, max=tally.read(name, "max").value, **estimates)


def _result(job: Job, tally: Tally) -> DuelResult:
    settings, _, game, match = job
    summary: Fields = {"games": tally.games}
    for name in (*BY_PLAYER, *BY_SEAT, *(each for each in tally.numbers if each in tally.flags)):
        summary |= estimate_fields(name, tally.read(name))
    numbers = {name: _distribution(tally, name) for name in tally.numbers if name != RECORDS}
    return DuelResult(
        white=match.players[0].name,
        black=match.players[1].name,
        summary=summary,
        rounds=numbers["rounds"],
        numbers=numbers,
        histogram=[{"rounds": rounds, "games": games} for rounds, games in sorted(tally.numbers["rounds"].items())],
        cards=measured_cards(game.settings, tally) if isinstance(game, CardDuel) else [],
        seats=settings.seats,
        seed=settings.seed,
        game=game.stated(),
    )


def _told(job: Job, number: int, session: Session) -> DuelResult:
    story = job.game.tell(job.match, number - 1, session.watcher)
    (row,) = _game_rows(job.match._replace(games=range(number - 1, number)), story.columns)
    # One game of a swapped pair is no trial by itself, so the players' shares are set here.
    wins = {f"{player}_win": float(row["winner"] == player) for player in PLAYERS}
    shares = wins | {"white_share": (1 + wins["white_win"] - wins["black_win"]) / 2}
    tally = replace(Tally.of(story.columns, swap=False), exact=shares)
    return replace(_result(job, tally), replay=number, outcome=row, events=story.fields["events"])


def run(job: Job, session: Session) -> DuelResult:
    settings, _, game, match = job
    session.note(*game.origin_notes(match.players))
    if settings.replay:
        return _told(job, settings.replay, session)
    playable = game.playable(match.players, measure="readers" if settings.cards else "numbers")
    is_mirror = settings.white == settings.black
    with (
        writing_games(session.run.folder / "games.csv", settings.csv, _game_rows, _last_columns(job))
        if settings.per_game
        else nullcontext() as each_block
    ):
        batch = play_batch(playable, match, session.workers(settings), session, each_block, every_seat=not is_mirror)
    if is_mirror and match.swap:
        session.note("A bot against itself plays the same game from both seats. seats=fixed measures the seats.")
    return replace(_result(job, batch.tally), over_all_seats=Estimate.known(0.5) if is_mirror else batch.over_all_seats)


def save(job: Job, result: DuelResult, session: Session) -> DuelResult:
    folder, last = session.run.folder, _last_columns(job)
    numbers = ((name, each.as_json()) for name, each in result.numbers.items() if name not in result.flags)
    row = result.row({f"{name}_{key}": value for name, each in numbers for key, value in each.items()})
    session.run.record.metrics = row
    session.run.write_csv("summary.csv", [stating(row, last)])
    session.run.write_csv("rounds.csv", (stating(each, last) for each in result.histogram))
    if result.events is not None:
        write_text(folder / "game.txt", story_text(result.events) + "\n")
    if cards := [each.as_json() for each in result.cards]:
        session.run.write_csv("cards.csv", (stating(each, last) for each in cards))
        session.run.write_table("cards", list(cards))
        write_text(folder / "cards.svg", card_chart(cards, f"{job.title}, {result.games:,} games"))
    return result


def _show_batch(result: DuelResult) -> Iterator[Any]:
    shares = {f"white ({result.white}) wins": "white_win", f"black ({result.black}) wins": "black_win"}
    shares |= {"draw": "draw", "infinite": "infinite", "white's win share": "white_share"}
    shares |= {"the first seat's win share": "first_share"} if result.seats == "swap" else {}
    rows = [[label, share_text(result.share(key))] for label, key in shares.items()]
    rows += [[name, share_text(result.numbers[name].mean)] for name in result.flags]
    yield table(["", "share (95% interval)"], rows)
    rows = [
        [name, "{} ({}–{})".format(*map(metric_text, each.mean[:3]))]
        + [f"{value:g}" for value in (each.min, each.p5.value, each.median.value, each.p95.value, each.max)]
        for name, each in result.numbers.items()
        if name not in result.flags
    ]
    yield table(["", "mean (95% interval)", "min", "5%", "median", "95%", "max"], rows)
    yield histogram_text(result.histogram)
    if result.cards:
        yield table(CARD_COLUMNS, map(card_cells, result.cards))
        yield f"{CARDS_KEY} Both have 95% intervals, and cards.svg shows them."


def show(result: DuelResult) -> Iterator[Any]:
    seats = "both seats" if result.seats == "swap" else "white starts"
    outcome = result.outcome if result.events is not None else None  # a designer's flag may have either name
    what = f"game {result.replay}" if outcome else f"{result.games:,} games"
    if result.over_all_seats and result.white != result.black:
        yield heading(f"Over both seats, {result.white} has a win share of {share_text(result.over_all_seats)}")
    yield heading(f"{result.white} against {result.black}: {what}, seed {result.seed}, {seats}")
    yield result.game.line
    if outcome:
        if outcome["starter"] == "black":
            yield f"Seats are swapped in this game: {result.black} sits first, as White."
        yield story_text(result.events or [])
        winner = outcome["winner"]
        ending = f"{getattr(result, winner)} ({winner}) wins" if winner else outcome["result"].capitalize()
        yield heading(f"\n{ending} after {outcome['rounds']} rounds.")
    else:
        yield from _show_batch(result)
    yield f"Files: {short_path(result.output_dir)}"


COMMAND = Command(Settings, DuelResult, check, run, show, save, file_groups=FILE_GROUPS)
