"""Starting a server, and working the lab as a person would."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from evolve import api
from tests.support import FARKLE

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Without these Chromium calls home.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 180_000  # ms; only a failing test waits this long
SEED, TARGET = 7, 2000
DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 700}
SIZES = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
# What arrives just before a frame gets its hint within that frame, so only what lacks one in the next frame too counts.
_HIDDEN_SIDEWAYS = """async () => {
    const scrolls = each => each == document.documentElement || /auto|scroll/.test(getComputedStyle(each).overflowX);
    const isHidden = each => each.scrollWidth > each.clientWidth + 2 && scrolls(each) && !each.dataset.more;
    await new Promise(done => setTimeout(done, 250));
    await new Promise(requestAnimationFrame);
    const hidden = [document.documentElement, ...document.querySelectorAll(".frame *")].filter(isHidden);
    await new Promise(requestAnimationFrame);
    return hidden.filter(isHidden).map(each => each.innerText.slice(0, 60) || each.className);
}"""

_SEND_LATER = """lag => {
    const emit = socket.emit.bind(socket);
    socket.emit = (...message) => setTimeout(emit, lag, ...message);
}"""


def browser_path():
    return os.environ.get("FARKLE_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def serving(command, folder, *settings, env=None, port=0):
    """The process of `farkle <command>` and the address that it printed. Its standard error goes to `server.log`."""
    with (folder / "server.log").open("w") as log:
        words = [FARKLE, command, f"port={port}", *settings]
        process = subprocess.Popen(words, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log, text=True)
    with process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Open http://127.0.0."), (folder / "server.log").read_text()
            yield process, line.split()[1]
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


class Tab:
    """One browser tab on the lab. Views that are not shown stay in the page, so it looks only at what is visible."""

    def __init__(self, page, address, view="watch"):
        self.page, self.requests, self.errors = page, [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(f"{address}?view={view}")
        self._wait_until_built()

    def _wait_until_built(self):
        expect(self.find(".view")).to_have_count(1)

    def reload(self):
        self.page.reload()
        self._wait_until_built()

    def slow_down(self, seconds):
        """From now on, the lab hears of everything so much later."""
        self.page.evaluate(_SEND_LATER, 1000 * seconds)

    def hidden_sideways(self):
        """The start of the text of whatever sticks out of the window, or is cut off without a hint."""
        return self.page.evaluate(_HIDDEN_SIDEWAYS)

    def drawn_text(self, selector, part):
        """The text that the style sheet puts `::before` or `::after` an element."""
        return self.find(selector).evaluate("(each, part) => getComputedStyle(each, part).content", part).strip('"')

    def find(self, selector):
        return self.page.locator(selector).locator("visible=true")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name):
        self.button(name).click()

    def double_tap(self, control, seconds=0.25):
        """Tap twice at one spot. The page has time to change in between, as it has under a finger."""
        control.click()  # which waits until it stands still, and makes sure that the tap hits it
        self.page.wait_for_timeout(1000 * seconds)
        self.page.mouse.down(click_count=2)
        self.page.mouse.up(click_count=2)
        self.page.wait_for_timeout(1000 * seconds)

    def go(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        expect(self.find(f".{title.lower()}-view")).to_be_visible()

    def field(self, label):
        named = self.page.locator(".q-field__label", has_text=re.compile(f"^{label}$"))
        return self.find(".q-field").filter(has=named)

    def type(self, label, value):
        self.field(label).locator("input").fill(str(value))

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option, exact=isinstance(option, str)).click()
        expect(self.page.get_by_role("listbox")).to_have_count(0)

    def choose_dice(self, holder, *names):
        """Give these dice to the first places of a set. One name alone fills the set."""
        self.find(".dice-button").filter(has_text=f"{holder}:").click()
        for place, name in enumerate(names, 1):
            self.type(f"Die {place}", name)
            plain = self.page.get_by_role("option", name=name, exact=True)
            plain.or_(self.page.get_by_role("option", name=f"{name} (disputed weights)", exact=True)).click()
            expect(self.page.get_by_role("listbox")).to_have_count(0)
        if len(names) == 1:
            self.press("All like die 1")
        self.press("Done")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    @contextmanager
    def settings(self):
        """Unfold the settings for a while, where they are folded away."""
        folds = self.find(".fold").all()
        for fold in folds:
            fold.click()
        yield
        for fold in folds:
            fold.click()

    def switch(self, name):
        self.page.get_by_role("switch", name=name).click()

    def slide(self, name, key):
        self.page.get_by_role("slider", name=name).locator("xpath=descendant-or-self::*[@tabindex='0']").press(key)

    def upload(self, role, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.press(f"Upload a persona file as {role}" if role else "Upload a persona file")
        data = content if isinstance(content, bytes) else content.encode()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path()

    def expect_rows(self, within, rows):
        expect(self.find(f"{within} tbody tr")).to_have_text(["".join(map(str, row)) for row in rows])

    def monitor(self, name):
        return self.find(f"[data-monitor='{name}']")

    def command(self, within=".view"):
        return self.find(f"{within} .command-line")

    def rerun(self, within=".view", *more):
        """The result of the command that is shown, split into words as a shell would."""
        program, command, *settings = shlex.split(self.command(within).first.inner_text())
        assert program == "farkle"
        if settings[:1] == ["-m"]:
            return api.sweep(command, *settings[1:], *more)
        return api.run(command, *settings, *more)
