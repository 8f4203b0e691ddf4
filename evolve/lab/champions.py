"""Keeping a tab's evolved personas up with the runs."""

from functools import partial

from nicegui import background_tasks, ui

from evolve.lab.archive import Archive
from evolve.lab.settings import Entry
from evolve.lab.tab_state import TabState
from evolve.lab.widgets import Notice, quiet_button
from evolve.lab.work import Work, in_background

_MOST_PROBLEMS = 3


def _offer(tab: TabState, entries: list[Entry]) -> None:
    before = tab.entries
    for name in tab.add_entries(*entries):
        if name in before and before[name].player.persona != tab.entries[name].player.persona:
            ui.notify(f"{name} has evolved further, and now plays as its run's new champion.")


class Lookout:
    """Looks for champions by itself: whenever a view opens, and when the viewer comes back to the page."""

    def __init__(self, archive: Archive, tab: TabState) -> None:
        self._archive, self._tab, self._unread = archive, tab, Notice()
        self._is_looking = False

    def look(self) -> None:
        if not self._is_looking:
            self._is_looking = True
            background_tasks.create(self._look())

    async def _look(self) -> None:
        """Those in the folders come first, since the store may be slow to answer."""
        try:
            for source in ("folders", "store"):
                entries, problems = await in_background(partial(self._archive.champions, source))
                if self._unread.is_deleted:
                    return
                with self._unread.client:
                    _offer(self._tab, entries)
            self._unread.show(*problems[:_MOST_PROBLEMS])
        finally:
            self._is_looking = False


class Finder:
    """A button that looks again, in the store too. It goes into `place`, and its progress where it is made."""

    def __init__(self, archive: Archive, tab: TabState, place: ui.element) -> None:
        self._archive, self._tab, self._work = archive, tab, Work()
        with place:
            find = quiet_button("Find champions", "refresh", self._look)
        find.props["title"] = "Look for personas that have evolved since this page was opened"

    async def _look(self) -> None:
        if found := await self._work.run(lambda watcher: self._archive.champions("afresh")):
            entries, problems = found
            _offer(self._tab, entries)
            self._work.problem.show(*problems[:_MOST_PROBLEMS])
            count = len(entries)
            ui.notify(f"Evolved personas on offer: {count}" if count else "None yet. `farkle evolve` makes one.")
