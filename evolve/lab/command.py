"""`farkle lab`"""

import secrets
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.games.card_files import duel_settings
from evolve.games.custom.base import ClassGame
from evolve.games.registry import FILE_GROUPS, game_of, plays_farkle
from evolve.games.seating import implied_options
from evolve.lab.settings import Designed, Lineup, Settings, first_lineup
from evolve.launch.command import Command
from evolve.runs.results import Result
from evolve.runs.session import Session
from evolve.runtime.ports import LOCAL_HOSTS, addresses, free_port
from evolve.settings.common import Config
from evolve.settings.no_effect import Effects


@dataclass
class Job:
    settings: Settings
    lineup: Lineup
    designed: Designed | None
    port: int
    token: str | None  # needed wherever other machines may reach the lab
    listener: socket.socket | None = None

    @property
    def game(self) -> ClassGame | None:
        return self.designed.game if self.designed else None


@dataclass(frozen=True, kw_only=True)
class Served(Result):
    url: str
    network_urls: list[str]
    host: str
    port: int


def _designed(settings: Settings) -> Designed:
    if not isinstance(game := game_of(settings), ClassGame):
        raise UserError("game: the lab takes Farkle or a class, as in game=file.py:Name. Name a card duel with duel=.")
    game.check(players := settings.players(game))
    return Designed(game, players)


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings.store_uri()
    duel_settings(settings.duel)
    token = None if settings.host in LOCAL_HOSTS else secrets.token_hex(12)
    designed = None if plays_farkle(config) else _designed(settings)
    lineup = Lineup({}, ()) if designed else first_lineup(settings)
    return Job(settings, lineup, designed, free_port(settings.port, 8080, settings.host), token)


def run(job: Job, session: Session) -> Served:
    host, is_ipv6 = job.settings.host, ":" in job.settings.host
    # Listening starts before the address is shown, so that whoever is quick to open it waits and is not refused.
    job.listener = socket.create_server((host, job.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    session.progress("Starting the lab", None)

    from evolve.lab.server import warm_up

    if not job.designed:
        warm_up(job.settings.root)
    end = f":{job.port}/?token={job.token}" if job.token else f":{job.port}/"
    url, *others = (f"http://[{each}]{end}" if is_ipv6 else f"http://{each}{end}" for each in addresses(host))
    if job.token:
        session.note("Whoever has the link can use the lab and see your runs. The connection is not encrypted.")
    return Served(url=url, network_urls=others, host=host, port=job.port)


def show(result: Served) -> Iterator[Any]:
    yield f"Open {result.url}"
    yield from (f"On another device, open {url}" for url in result.network_urls)
    yield "Ctrl-C stops the lab."


def serve(job: Job) -> None:
    from evolve.lab.server import serve_lab

    assert job.listener
    serve_lab(job.settings, job.lineup, job.designed, job.listener, job.token)


COMMAND = Command(
    Settings,
    Served,
    check,
    run,
    show,
    serve=serve,
    file_groups={"game": FILE_GROUPS["game"]},
    implied_options=implied_options,
    effects=Effects(always=("custom.*", "personas.*")),
)
