"""Serving the lab: its addresses, and the frame around its views."""

import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from nicegui import Client, Event, app, ui
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import load_kernels
from engine.farkle.rules import Setup
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell
from evolve.files.text import MOST_BYTES
from evolve.lab.access import TokenMiddleware
from evolve.lab.archive import RELAY, Archive, RunPages
from evolve.lab.champions import Lookout
from evolve.lab.frame import RECONNECT_SECONDS, Frame
from evolve.lab.game_page import GamePage
from evolve.lab.relay import relayed
from evolve.lab.running import default_settings
from evolve.lab.settings import Designed, Lineup, Settings
from evolve.lab.sidebar import Sidebar
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.views.adviser import AdviserView
from evolve.lab.views.balance import BalanceView
from evolve.lab.views.batch import BatchView
from evolve.lab.views.card import CardView
from evolve.lab.views.duel import DuelView
from evolve.lab.views.odds import OddsView
from evolve.lab.views.play import PlayView
from evolve.lab.views.playtest import PlaytestView
from evolve.lab.views.rules import RulesView
from evolve.lab.views.study import StudyView
from evolve.lab.views.tournament import TournamentView
from evolve.lab.views.watch import WatchView
from evolve.lab.widgets import clear_mishap, panel
from evolve.lab.work import Work, stop_all
from evolve.runtime.ports import LOOPBACK
from evolve.runtime.signals import uninterrupted
from evolve.settings.rules import preset

_FORM_BYTES = 10_000  # what a browser sends around an uploaded file


class _View(NamedTuple):
    title: str
    build: Callable[[Lab, TabState], object]
    # Which of the shared parts go with it.
    settings: bool = True
    players: bool = False
    seed: bool = True
    personas: bool = True


_VIEWS = {
    "watch": _View("Watch", WatchView, players=True),
    "batch": _View("Batch", BatchView, players=True),
    "play": _View("Play", PlayView),
    "adviser": _View("Adviser", AdviserView, seed=False, personas=False),
    "tournament": _View("Tournament", TournamentView),
    "card": _View("Card", CardView, seed=False),
    "rules": _View("Rules", RulesView, settings=False),
    "playtest": _View("Playtest", PlaytestView, personas=False),
    "study": _View("Study", StudyView, settings=False),
    "duel": _View("Duel", DuelView, settings=False),
    "balance": _View("Balance", BalanceView, settings=False),
}


def _add_styles() -> None:
    ui.colors(primary="#17694f")
    for sheet in sorted(Path(__file__).with_name("styles").glob("*.css")):
        ui.add_css(sheet.read_text(encoding="utf-8"))


class _FarklePage(Frame):
    def __init__(self, lab: Lab, navigated: Event[str], returned: Event[[]]) -> None:
        super().__init__("Farkle lab", {name: view.title for name, view in _VIEWS.items()}, navigated)
        self._lab, self._state = lab, TabState(lab.settings, lab.lineup, self.memory)
        with self.above:
            self.odds = OddsView(lab, self._state)
        with self.side:
            self.sidebar = Sidebar(lab, self._state, self.fold)
            self._lookout = Lookout(lab.archive, self._state)
        self._state.view_chosen.subscribe(self.go_to)
        self._state.changed.subscribe(clear_mishap)
        returned.subscribe(self._lookout.look)

    def build(self, name: str) -> None:
        _VIEWS[name].build(self._lab, self._state)

    def arrange(self, name: str) -> None:
        view = _VIEWS[name]
        self._state.changed.view_shown.emit()
        self.frame.classes(replace="frame" if view.settings else "frame wide")
        self.side.set_visibility(view.settings)
        self.above.set_visibility(view.players)
        self.sidebar.players.set_visibility(view.players)
        for control in (self.sidebar.custom, self.sidebar.endgame):
            control.set_visibility(view.personas)
        self.sidebar.dice.set_visibility(view.seed)
        self.odds.set_watched(view.players)
        self._lookout.look()


def add_pages(lab: Lab, designed: Designed | None) -> None:
    @ui.page("/", response_timeout=60)
    async def lab_page(view: str | None = None) -> None:
        _add_styles()
        for script in sorted(Path(__file__).parent.glob("*.js")):
            ui.add_head_html(f"<script>{script.read_text(encoding='utf-8')}</script>")
        # Added after the connection, a listener makes an older NiceGUI redraw the whole page.
        navigated, returned = Event[str](), Event[[]]()
        ui.on("navigated", lambda event: navigated.emit(event.args or ""))
        ui.on("returned", lambda: returned.emit())
        await ui.context.client.connected()  # only the connection tells which tab this is
        if ui.context.client.has_socket_connection:
            page = GamePage(lab, designed, navigated) if designed else _FarklePage(lab, navigated, returned)
            page.open(view)
            with suppress(TimeoutError):
                await page.report_losses()

    @ui.page("/mlflow/{run_id}", response_timeout=60)
    def run_page(run_id: str) -> None:
        _add_styles()
        with panel("Opening the run in MLflow", "alone"):
            ui.label("The first time, its UI takes some seconds to start. It stops with the lab.").classes("hint")
            work = Work()

        async def go() -> None:
            if address := await work.run(lambda watcher: lab.run_pages.address(run_id)):
                ui.navigate.to(address)

        ui.timer(0, go, once=True)


def warm_up(outputs: Path) -> None:
    """Load the compiled code now. On a new installation it is compiled first, which would stall a page."""
    load_kernels()
    default_settings("match", outputs)
    persona = Fixed(300, 2)
    pairing = Pairing(Setup(replace(preset("default"), target=500)), (persona, persona), False, 0)
    pairing.play(range(1))
    list(tell(pairing.game(1)[0], persona, persona))


def _stop_sending() -> None:
    """On Python 3.11, the loop that sends a page's changes misses NiceGUI's cancelling if one has just come."""
    for client in Client.instances.values():
        client.outbox.stop()


def serve_lab(
    settings: Settings, lineup: Lineup, designed: Designed | None, listener: socket.socket, token: str | None
) -> None:
    site, archive = FastAPI(openapi_url=None), Archive(settings)
    run_pages = RunPages(archive)
    site.add_route(f"{RELAY}/{{server}}/{{path:path}}", partial(relayed, run_pages.relayed), ["GET", "POST"])
    # Inside NiceGUI's own middleware, which would turn the refusal into a crash.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES + _FORM_BYTES)
    if token:
        site.add_middleware(TokenMiddleware, token=token, port=listener.getsockname()[1])
    else:
        # Otherwise a web page could reach the lab by pointing a name of its own at this machine.
        site.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost", "[::1]"])
    with listener, tempfile.TemporaryDirectory(prefix="farkle-lab-", ignore_cleanup_errors=True) as scratch:
        add_pages(Lab(settings, lineup, archive, run_pages, Path(scratch)), designed)
        app.on_shutdown(_stop_sending)
        ui.run_with(
            site,
            title="Farkle lab",
            favicon="🎲",
            language="en-US",
            reconnect_timeout=RECONNECT_SECONDS,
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
