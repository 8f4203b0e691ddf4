"""What a search for balanced rules found."""

from datetime import datetime
from pathlib import Path

from nicegui import ui

from evolve.balance.goals import mark, measured, own_values, setting_text, top_cells, wanted
from evolve.files.write import short_path
from evolve.lab.archive import BalanceRun, Source
from evolve.lab.pickers import run_link
from evolve.lab.tab_state import Lab, TabState
from evolve.lab.widgets import Command, Notice, box, button, heading, icon_button, panel, select, table
from evolve.lab.work import Work
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.repeating import repeating_command

_PLOTS = {
    "effects": "Which setting moves which metric",
    "curves": "How the settings move the goals",
    "convergence": "How the search went",
}
_MARK_OFF = "row => row[3].startsWith('off') ? 'missed' : ''"


def _title(record: Record) -> str:
    return f"{record.name} · {datetime.fromisoformat(record.created):%Y-%m-%d %H:%M} · {record.id[:8]}"


class BalanceView:
    def __init__(self, lab: Lab, tab: TabState) -> None:
        self._archive, self._tab = lab.archive, tab
        self._runs: dict[str, tuple[Catalog, Record]] = {}
        with box("field-row"):
            self._select = select("Run", {}, action=self._open)
            icon_button("Look for new runs", "refresh", lambda: self._list("afresh"))
        self._work, self._unread = Work(), Notice()
        self._result = box("stack")
        ui.timer(0, self._list, once=True)

    async def _list(self, source: Source = "store") -> None:
        if not (found := await self._work.run(lambda watcher: self._archive.finished("balance", source))):
            return
        catalog, records = found
        self._runs = {each.id: (catalog, each) for each in records}
        self._unread.show(*catalog.problems[:3])
        chosen = self._select.value if self._select.value in self._runs else next(iter(self._runs), None)
        unchanged = chosen == self._select.value
        self._select.set_options({each.id: _title(each) for each in records}, value=chosen)
        if unchanged and not list(self._result):
            await self._open()  # its loading was cancelled or failed
        if not records:
            with self._result.clear(), panel():
                ui.label("No search for balanced rules has finished in this folder yet.").classes("empty")
                Command("Start one").show("farkle balance game=gamma")

    async def _open(self) -> None:
        if (run := self._runs.get(self._select.value)) is None:
            return
        self._result.clear()
        if balance_run := await self._work.run(lambda watcher: BalanceRun(*run)):
            with self._result:
                self._draw_verdict(balance_run)
                self._draw_top(balance_run)
                for path in balance_run.plots:
                    title = _PLOTS.get(path.stem.partition("-")[0], path.stem)
                    with panel(title), box("sideways"):
                        plot = ui.image(path).classes("plot").props("fit=contain no-transition loading=eager")
                        plot.props["alt"] = title

    def _draw_verdict(self, balance_run: BalanceRun) -> None:
        result = balance_run.result
        first, *rest = result["verdict"].splitlines()
        with panel(classes=f"verdict {'met' if result['balanced'] else 'off'}"):
            heading(first, "title")
            if rest:
                ui.label("\n".join(rest)).classes("reasons")
            ui.label(
                f"{result['game']} by {result['search']}, {' against '.join(result['players'])}. It measured "
                f"{result['measured']:,} combinations in {result['games']:,} games and skipped {result['skipped']:,} "
                f"impossible ones. The verdict is on {result['winner']['games']:,} further games of rank 1."
            ).classes("hint")
            if balance_run.record.mlflow:
                run_link(balance_run.record.id)
            Command().show(repeating_command(balance_run.record))
            Command("Play the winner").show(balance_run.command)

    def _draw_top(self, balance_run: BalanceRun) -> None:
        top = balance_run.result["top"]

        def choose(place: int) -> None:
            ranks.selected = [ranks.rows[place]]
            with detail.clear():
                self._draw_entry(balance_run, place)

        with panel(f"The top {len(top)}", "ranks"):
            ui.label(f"On {top[0]['games']:,} fresh games each, with 95% intervals. Pick a row.").classes("hint")
            columns = ["Rank", "Goals missed", "Score", "First seat's win share", "Median rounds"]
            ranks = table(columns, ([rank, *top_cells(each)] for rank, each in enumerate(top, 1)), left=2)
            ranks.on("rowClick", lambda event: choose(int(event.args)), js_handler="(event, row) => emit(row.id)")
        detail = box("results entry")
        choose(0)

    def _draw_entry(self, balance_run: BalanceRun, place: int) -> None:
        entry, own, file = balance_run.result["top"][place], own_values(balance_run.result), balance_run.files[place]
        with panel(f"Rank {place + 1}: its metrics", "metrics"):
            rows = ([name, measured(each), wanted(each), mark(each)] for name, each in entry["metrics"].items())
            table(["Metric", "Measured", "Ideal", "Goal"], rows, left=4).props[":table-row-class-fn"] = _MARK_OFF
        with panel(f"Rank {place + 1}: its settings", "settings"):
            rows = (
                [
                    name,
                    setting_text(name, value),
                    setting_text(name, own[name]) if own.get(name, value) != value else "",
                ]
                for name, value in entry["settings"].items()
            )
            table(["Setting", "Value", "Was"], rows)
            if file.exists():
                with box("toolbar"):
                    button("Download", "download", lambda: ui.download.file(file, file.name))
                    if balance_run.is_plain_duel:
                        button("Step through a duel", "play_arrow", lambda: self._duel(file), main=True)

    def _duel(self, file: Path) -> None:
        self._tab.choose_duel(Path(short_path(file.absolute())).as_posix())
