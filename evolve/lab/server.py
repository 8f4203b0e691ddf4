"""Serving the lab until it is stopped."""

import socket
import tempfile
from dataclasses import replace
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from nicegui import ui

from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import load_kernels
from engine.farkle.rules import Setup
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell
from evolve.lab.archive import Archive, RunPages
from evolve.lab.context import Lab
from evolve.lab.entries import Lineup
from evolve.lab.page import add_pages
from evolve.lab.settings import Settings
from evolve.lab.work import stop_all
from evolve.runtime.ports import LOCAL_HOSTS, LOOPBACK
from evolve.runtime.signals import uninterrupted
from evolve.settings.rules import preset

# How long a tab may be out of touch before its game is dropped and its work is cancelled.
_RECONNECT_SECONDS = 20


def warm_up() -> None:
    """Load the compiled code now. On a new installation it is compiled first, which would stall a page."""
    load_kernels()
    persona = Fixed(300, 2)
    pairing = Pairing(Setup(replace(preset("default"), target=500)), (persona, persona), False, 0)
    pairing.play(range(1))
    list(tell(pairing.game(1)[0], persona, persona))


def serve_lab(settings: Settings, lineup: Lineup, listener: socket.socket) -> None:
    site, archive = FastAPI(openapi_url=None), Archive(settings)
    run_pages = RunPages(archive)
    if settings.host in LOCAL_HOSTS:
        # Otherwise a web page could reach the lab by pointing a name of its own at this machine.
        site.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost", "[::1]"])
    with listener, tempfile.TemporaryDirectory(prefix="farkle-lab-", ignore_cleanup_errors=True) as scratch:
        add_pages(Lab(settings, lineup, archive, run_pages, Path(scratch)))
        ui.run_with(
            site,
            title="Farkle lab",
            favicon="🎲",
            language="en-US",
            reconnect_timeout=_RECONNECT_SECONDS,
            binding_refresh_interval=None,
            gzip_middleware_factory=None,
            tailwind=False,
            show_welcome_message=False,
        )
        config = uvicorn.Config(site, ws="wsproto", log_level="error", timeout_graceful_shutdown=3)
        try:
            uvicorn.Server(config).run([listener])
        finally:
            with uninterrupted():
                stop_all()
                run_pages.close()
