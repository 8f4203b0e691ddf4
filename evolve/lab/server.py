"""Serving the lab: its addresses, and the frame around its views."""

import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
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
from evolve.lab.archive import Archive, RunPages
from evolve.lab.champions import Lookout
from evolve.lab.changes import VIEW
from evolve.lab.memory import Memory
from evolve.lab.running import default_settings
from evolve.lab.settings import Lineup, Settings
from evolve.lab.sidebar import Sidebar
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.views.adviser import AdviserView
from evolve.lab.views.balance import BalanceView
from evolve.lab.views.batch import BatchView
from evolve.lab.views.card import CardView
from evolve.lab.views.duel import DuelView
from evolve.lab.views.odds import OddsView
from evolve.lab.views.play import PlayView
from evolve.lab.views.rules import RulesView
from evolve.lab.views.study import StudyView
from evolve.lab.views.tournament import TournamentView
from evolve.lab.views.watch import WatchView
from evolve.lab.widgets import Notice, box, clear_mishap, island, panel
from evolve.lab.work import Work, stop_all
from evolve.runtime.ports import LOOPBACK
from evolve.runtime.signals import uninterrupted
from evolve.settings.rules import preset

# How long a tab may be out of touch before its work is cancelled. Its page is then built anew from its memory.
_RECONNECT_SECONDS = 20
_FORM_BYTES = 10_000  # what a browser sends around an uploaded file
_FORGOTTEN = "The lab was restarted, so this tab's settings, uploads and games could not be kept."
# The browser's own storage outlives the lab, and so tells a tab that was forgotten from a new one.
_WAS_HERE = "const wasHere = 'farkleLab' in sessionStorage; sessionStorage.farkleLab = 1; return wasHere"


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
    "study": _View("Study", StudyView, settings=False),
    "duel": _View("Duel", DuelView, settings=False),
    "balance": _View("Balance", BalanceView, settings=False),
}


def _known(view: str | None) -> str:
    return view if view and view in _VIEWS else "watch"


def _add_styles() -> None:
    ui.colors(primary="#17694f")
    for sheet in sorted(Path(__file__).with_name("styles").glob("*.css")):
        ui.add_css(sheet.read_text(encoding="utf-8"))


class _Page:
    def __init__(self, lab: Lab, first: str, navigated: Event[str], returned: Event[[]]) -> None:
        self._memory = Memory()
        self._lab, self._state = lab, TabState(lab.settings, lab.lineup, self._memory)
        self._shown = first
        self._built: dict[str, ui.element] = {}
        with box("top", "header"):
            with box("brand"):
                box("die face-5")
                ui.label("Farkle lab")
            with ui.tabs() as self._tabs:
                for name, view in _VIEWS.items():
                    ui.tab(name, view.title)
            self._tabs.on_value_change(lambda event: self._go_to(str(event.value)))
            self._tabs.props("no-caps dense align=left indicator-color=amber-5")
        self._lost = Notice().classes("lost")
        with box("frame") as self._frame:
            with box("odds-place") as self._odds_place:
                self.odds = OddsView(lab, self._state)
            with box("side panel", "aside") as self._side:
                self.sidebar = Sidebar(lab, self._state, lambda: self._side.classes(toggle="unfolded"))
                self._lookout = Lookout(lab.archive, self._state)
            self._main = box("main")
        self._state.view_chosen.subscribe(self._go_to)
        self._state.changed.subscribe(clear_mishap)
        navigated.subscribe(self._open)
        returned.subscribe(self._lookout.look)
        self._open(first)

    async def report_losses(self) -> None:
        if await ui.run_javascript(_WAS_HERE, timeout=_RECONNECT_SECONDS) and self._memory.is_new:
            self._lost.show(_FORGOTTEN)

    def _go_to(self, name: str) -> None:
        """Show another view, from which Back returns to this one."""
        if name != self._shown:
            ui.navigate.history.push(f"/?view={name}")
            self._lost.show()
            clear_mishap()
            self._open(name)

    def _open(self, name: str) -> None:
        """Show a view. It is built when first opened, and keeps its state while another is shown."""
        view = _VIEWS[name]
        self._shown = self._tabs.value = name
        if name not in self._built:
            with self._main, island(f"{VIEW} {name}-view") as self._built[name]:
                view.build(self._lab, self._state)
        for each, built in self._built.items():
            built.set_visibility(each == name)
        self._state.changed.view_shown.emit()
        self._frame.classes(replace="frame" if view.settings else "frame wide")
        self._side.set_visibility(view.settings)
        self._odds_place.set_visibility(view.players)
        self.sidebar.players.set_visibility(view.players)
        for control in (self.sidebar.custom, self.sidebar.endgame):
            control.set_visibility(view.personas)
        self.sidebar.dice.set_visibility(view.seed)
        self.odds.set_watched(view.players)
        self._lookout.look()
        ui.run_javascript("scrollTo(0, 0)")


def add_pages(lab: Lab) -> None:
    @ui.page("/", response_timeout=60)
    async def lab_page(view: str | None = None) -> None:
        _add_styles()
        for script in sorted(Path(__file__).parent.glob("*.js")):
            ui.add_head_html(f"<script>{script.read_text(encoding='utf-8')}</script>")
        # Added after the connection, a listener makes an older NiceGUI redraw the whole page.
        navigated, returned = Event[str](), Event[[]]()
        ui.on("navigated", lambda event: navigated.emit(_known(event.args)))
        ui.on("returned", lambda: returned.emit())
        await ui.context.client.connected()  # only the connection tells which tab this is
        if ui.context.client.has_socket_connection:
            page = _Page(lab, _known(view), navigated, returned)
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


def serve_lab(settings: Settings, lineup: Lineup, listener: socket.socket, token: str | None) -> None:
    site, archive = FastAPI(openapi_url=None), Archive(settings)
    run_pages = RunPages(archive)
    # Inside NiceGUI's own middleware, which would turn the refusal into a crash.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES + _FORM_BYTES)
    if token:
        site.add_middleware(TokenMiddleware, token=token, port=listener.getsockname()[1])
    else:
        # Otherwise a web page could reach the lab by pointing a name of its own at this machine.
        site.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost", "[::1]"])
    with listener, tempfile.TemporaryDirectory(prefix="farkle-lab-", ignore_cleanup_errors=True) as scratch:
        add_pages(Lab(settings, lineup, archive, run_pages, Path(scratch)))
        app.on_shutdown(_stop_sending)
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
