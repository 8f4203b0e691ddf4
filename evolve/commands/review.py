"""`farkle review`"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from engine.errors import SettingError, UserError
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.classic import Custom
from engine.limits import Range
from evolve.analysis.review.pricing import Pricing, priced
from evolve.analysis.review.replay import Played, replayed
from evolve.analysis.review.results import PlayerReview, Review
from evolve.analysis.review.summary import MOST_WORST, course, move_rows, outcomes, reviews
from evolve.analysis.review.text import show_review
from evolve.files import schema
from evolve.files.dice_lists import as_set
from evolve.files.game_log import Log, read_log
from evolve.files.persona_file import Player, persona_text
from evolve.files.text import exists, user_path
from evolve.files.wording import Worded
from evolve.files.write import file_name, refuse_to_replace, shell_word, short_path, write_text
from evolve.games.farkle.log_rows import logged_settings
from evolve.games.farkle.playouts import GAMES
from evolve.games.farkle.solutions import Solutions
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.words import listed
from evolve.plots import draw
from evolve.runs.session import Session
from evolve.runs.version import code_version
from evolve.settings.common import Config, Farkle
from evolve.settings.dice import holding
from evolve.settings.players import Roster, check_playable, origin_notes, stored
from evolve.settings.pool import MOST_MEMBERS, read_members, stored_members
from evolve.settings.recorded import Recorded
from evolve.settings.rules import setup_columns, setup_fields


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded, Farkle):
    log: str | None
    encoding: str
    styles: tuple[Any, ...]
    out: str | None
    overwrite: bool
    worst: Annotated[int, Range(0, MOST_WORST)]
    habits: Annotated[int, Range(0, 100)]
    games: Annotated[int, Range(2, 100 * GAMES)] | None
    p3_dice: Any = None
    p4_dice: Any = None
    p5_dice: Any = None
    p6_dice: Any = None
    p7_dice: Any = None
    p8_dice: Any = None


class Job(NamedTuple):
    settings: Settings
    title: str
    games: list[Played]
    files: dict[str, str]  # by player: the name of their persona's file
    built_in: list[Player]
    styles: list[Player]


def _log(settings: Settings) -> tuple[Path, Log]:
    if settings.log is None:
        raise SettingError("log", "name the file of throws, as in log=games.csv; farkle review --help shows its form")
    try:
        b"a".decode(settings.encoding, "replace")
    except (LookupError, ValueError):
        raise SettingError("encoding", f"{settings.encoding} is not known; use a name such as cp1252") from None
    log = read_log(path := user_path(settings.log), settings.encoding)
    for entry in log.entries:
        stated = entry.more.get("settings", "")
        if stated.startswith("rules") and {*stated.split()} != {*logged_settings(settings.rules).split()}:
            raise UserError(
                f"{path}, {entry.place}: these games were played with {stated}. Give just those rules, or empty that "
                "cell to review them under others."
            )
    return path, log


def _files(games: Sequence[Played]) -> dict[str, str]:
    """No two differ only in letter case, which some systems ignore."""
    files, taken = {}, set[str]()
    for name in dict.fromkeys(name for game in games for name in game.players if name):
        stems = (f"{file_name(name)}-{number}" if number > 1 else file_name(name) for number in count(1))
        files[name] = next(f"{stem}.yaml" for stem in stems if stem.casefold() not in taken)
        taken.add(files[name].removesuffix(".yaml").casefold())
    if len(files) > MOST_MEMBERS:
        raise SettingError("log", f"it has {len(files):,} players, and the limit is {MOST_MEMBERS}")
    return files


def _check_style(style: Player, games: Sequence[Played]) -> None:
    if isinstance(style.persona, Answer):
        raise SettingError("styles", f"{style.name} is solved for its own opponents, and cannot play these throws")
    for game in {tuple(each.end.sets): each.end for each in games}.values():
        check_playable([holding(style, as_set(each)) for each in game.sets], game.setup.rules, exact=False)


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    roster, (path, log) = Roster(settings), _log(settings)
    files = _files(games := replayed(log, settings, path))
    if folder := settings.out and user_path(settings.out).absolute():
        if exists(folder) and not folder.is_dir():
            raise SettingError("out", f"{settings.out} is a file; name a folder")
        for file in files.values():
            refuse_to_replace(folder / file, settings.overwrite)
    members, built_in = read_members([(each, None) for each in settings.styles], "styles", roster), []
    for style in roster.named.values():
        with suppress(UserError):
            _check_style(style, games)
            built_in.append(style)
    styles = [each.player for each in members if each.player not in built_in]
    for style in styles:
        _check_style(style, games)
        if style.name in roster.named:
            raise SettingError("styles", f"a built-in style is called {style.name} too. Rename the file.")
    settings = replace(settings, styles=stored_members(members, stored), **settings.stored_dice())
    # A resumed review may replace the personas that it has written itself.
    settings = replace(settings, log=str(path.absolute()), out=str(folder) if folder else None, overwrite=True)
    return Job(settings, f"{listed(files, 3)} in {schema.label(path.name)}", games, files, built_in, styles)


def _notes(job: Job) -> Iterator[str]:
    if unfinished := [each.name or "1" for each in job.games if each.name is not None and each.end.winners is None]:
        which = f"Game {unfinished[0]} is" if len(unfinished) == 1 else f"Games {listed(unfinished, 5)} are"
        ends = "so the result is the win share where the log ends."
        yield Worded(
            f"{which} not over at rules.target={job.settings.rules.target} and {job.settings.rules.ending}, {ends} "
            "If you played by other rules, give them.",
            f"{which} not over, {ends}",
        )
    if any("\ufffd" in name for name in job.files):
        yield "Some letters of the names cannot be read. Save the log as UTF-8, or give its encoding."


def priced_games(job: Job, session: Session) -> Pricing:
    settings = job.settings
    session.note(*_notes(job), *origin_notes(job.styles, settings.setup))
    found = priced(job.games, Solutions(settings.root, session.watcher), settings.fixed_seed, settings.games)
    if found.trusted:
        trust = (
            f"A move that {listed(found.trusted)} makes too counts as the best, and only the others were played out."
        )
        session.note(Worded(f"{trust} Give games= to play them all out.", trust))
    return found


def review_of(job: Job, found: Pricing, session: Session) -> Review:
    """It writes no file, so it needs no run folder."""
    settings, results = job.settings, [each for game in found.whole for each in outcomes(game)]
    players, styles = reviews(found.games, results, job.built_in, job.styles, session.reporter("Fitting personas"))
    sizes = {each.end.setup.rules.players for each in job.games}
    return Review(
        log=Path(settings.log or "").name,
        throws=sum(not each.game.offer for game in job.games for each in game.moments),
        method="exact" if found.is_exact else "simulate",
        games=found.played_out,
        seed=None if found.is_exact else settings.seed,
        players=[replace(x, habits=x.habits[: settings.habits], worst=x.worst[: settings.worst]) for x in players],
        outcomes=results,
        styles=styles,
        game=StatedGame.of_farkle(replace(settings.setup, rules=replace(settings.rules, players=min(sizes)))),
    )


def run(job: Job, session: Session) -> Review:
    found, folder, background = priced_games(job, session), session.run.folder.absolute(), session.background
    courses = draw, "reviews.course_figures", folder / "win_chance.png", list(map(course, found.whole))
    drawn = background.submit(partial(background.call, *courses))  # while the personas are fitted
    result, last = review_of(job, found, session), setup_columns(job.settings.setup)
    session.run.write_csv("moves.csv", (row | last for game in found.games for row in move_rows(game)))
    people, personas = (
        {x.name: x.cost_per_decision for x in each if x.cost_per_decision} for each in (result.players, result.styles)
    )
    if people:
        session.run.draw_later(partial(draw, "reviews.costs_figure", folder / "costs.png", people, personas))
    with session.drawing():
        drawn.result()
    return result


def _with_persona(job: Job, result: Review, player: PlayerReview, folder: Path) -> PlayerReview:
    if not (player.genes and player.agreement):
        return player
    game = next(each for each in job.games if player.name in each.players)
    persona = Custom(**player.genes, dice=as_set(game.end.sets[game.players.index(player.name)]))
    origin = {"fitted_to": result.log, "decisions": player.decisions, "agreement": round(player.agreement.value, 4)}
    origin |= {"farkle_lab": code_version()["version"]} | setup_fields(
        replace(job.settings.setup, rules=game.end.setup.rules)
    )
    path = folder / job.files[player.name]
    text = persona_text(Player(player.name, persona, origin), job.settings.rules, is_named=path.stem != player.name)
    return replace(player, persona=write_text(path, text))


def save(job: Job, result: Review, session: Session) -> Review:
    run, last = session.run, setup_columns(job.settings.setup)
    players = [_with_persona(job, result, each, run.folder / "personas") for each in result.players]
    if job.settings.out:
        players = [_with_persona(job, result, each, Path(job.settings.out)) for each in players]
    files = [each.persona for each in players if each.persona]
    result = replace(result, players=players, pool=files[0].parent if files else None)
    for name, rows in result.tables().items():
        if rows:
            run.write_csv(f"{name}.csv", (row | last for row in rows))
    run.write_table("players", result.tables()["players"])
    run.record.metrics = result.metrics()
    return result


def next_steps(result: Review, store: Sequence[str]) -> Iterator[list[str]]:
    if result.pool:
        yield ["evolve", shell_word(f"pool={short_path(result.pool)}"), *store]


COMMAND = Command(Settings, Review, check, run, show_review, save, next_steps, figures=["evolve.plots.reviews"])
