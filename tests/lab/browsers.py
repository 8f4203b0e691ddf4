"""Finding a browser, and working the system's Firefox, which Playwright cannot drive."""

import base64
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.lab.support import PATIENCE

PAPERS = {"a4": {"width": 21.0, "height": 29.7}, "letter": {"width": 21.59, "height": 27.94}}  # in cm
# With no proxy and no names, Firefox cannot call home.
_PREFERENCES = 'user_pref("network.proxy.type", 0);\nuser_pref("network.dns.disabled", true);\n'


def found(path, missing):
    """Without the browser a test is skipped, except in CI."""
    if not path:
        (pytest.fail if os.environ.get("FARKLE_NEED_BROWSER") else pytest.skip)(missing)
    return path


class FirefoxPage:
    """Three methods of Playwright's page, over WebDriver BiDi."""

    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE / 1000))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, function, argument):
        call = f"({function})({json.dumps(argument)}).then(JSON.stringify)"
        answer = self._send("script.evaluate", expression=call, target={"context": self._context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def pdf(self, format):
        return base64.b64decode(self._send("browsingContext.print", context=self._context, page=PAPERS[format])["data"])


@contextmanager
def firefox_page(profile):
    path = found(shutil.which("firefox-esr") or shutil.which("firefox"), "neither firefox-esr nor firefox is on PATH")
    (profile / "user.js").write_text(_PREFERENCES, encoding="utf-8")
    words = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            address = next(said[0] for line in process.stdout if (said := re.search(r"ws://127\.0\.0\.1:\d+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield FirefoxPage(socket)
        finally:
            process.terminate()
