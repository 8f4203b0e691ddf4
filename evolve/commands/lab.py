"""`farkle lab`"""

import socket
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evolve.files import schema
from evolve.games.card_files import duel_settings
from evolve.lab.settings import Lineup, Settings, first_lineup
from evolve.runs.session import Result, Session
from evolve.runtime.ports import LOCAL_HOSTS, LOOPBACK, free_port
from evolve.settings.common import Config


@dataclass
class Job:
    settings: Settings
    lineup: Lineup
    port: int
    listener: socket.socket | None = None


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings.store_uri()
    duel_settings(settings.duel)
    return Job(settings, first_lineup(settings), free_port(settings.port, 8080, settings.host))


def run(job: Job, session: Session) -> Result:
    host, is_ipv6 = job.settings.host, ":" in job.settings.host
    # Listening starts before the address is shown, so that whoever is quick to open it waits and is not refused.
    job.listener = socket.create_server((host, job.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    session.progress("Starting the lab", None)

    from evolve.lab.server import warm_up

    warm_up()
    if host not in LOCAL_HOSTS:
        session.note(f"Everyone who can reach {host} can use the lab and see your runs. It has no password.")
    shown = {"0.0.0.0": LOOPBACK, "::": "[::1]"}.get(host, f"[{host}]" if is_ipv6 else host)
    return {"url": f"http://{shown}:{job.port}/", "host": host, "port": job.port}


def show(result: Result) -> Iterator[Any]:
    yield f"Open {result['url']}"
    yield "Ctrl-C stops the lab."


def serve(job: Job) -> None:
    from evolve.lab.server import serve_lab

    assert job.listener
    serve_lab(job.settings, job.lineup, job.listener)
