"""A lab that other devices may reach needs the token of its link, and no lab takes a large upload."""

import contextlib
import http.client
import socket
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from evolve.files.text import MOST_BYTES
from evolve.runtime.ports import addresses
from tests.lab.support import PATIENCE, TARGET, Tab, serving
from tests.lab.test_personas import GENES

_HANDSHAKE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
_HANDSHAKE["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="


def status(address, path, body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        with contextlib.suppress(ConnectionError):  # a refusal may come before all is sent
            connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse().status


def upload_path(tab):
    """Upload a persona as a person would, and return where the browser sent it."""
    with tab.page.expect_response("**/upload/*") as sent:
        tab.upload("Player 1", "mine.yaml", GENES)
    assert sent.value.status == 200
    return urlsplit(sent.value.url).path


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_pages_the_websocket_uploads_and_downloads_need_the_token(browser, tmp_path):
    with (
        serving("lab", tmp_path, "host=127.0.0.2", "games=20", f"rules.target={TARGET}") as (_, link),
        browser.new_context() as window,
    ):
        window.set_default_timeout(PATIENCE)
        address, token = link.split("?token=")
        window.new_page().goto(link)
        tab = Tab(window.new_page(), address, "batch")  # which has only the cookie
        upload = upload_path(tab)
        tab.press("Run games")
        with tab.page.expect_download() as download:
            tab.press("Export every game")
        assert len(download.value.path().read_text().splitlines()) == 21
        expect(tab.find(".view")).to_have_count(1)

        websocket = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
        paths = [
            "/",
            "/?token=",
            "/?token=%C3%A9",
            f"/?token={token[:-1]}",
            "/mlflow/1",
            urlsplit(download.value.url).path,
        ]
        assert {status(address, path) for path in paths} == {403}
        assert status(address, "/", Cookie=f"farkle-lab-{urlsplit(address).port}=wrong") == 403
        assert status(address, upload, b"x") == status(address, websocket, **_HANDSHAKE) == 403
        assert status(address, f"{websocket}&token={token}", **_HANDSHAKE) == 101
    assert "Traceback" not in (tmp_path / "server.log").read_text()


def test_the_server_itself_refuses_a_large_upload(open_tab, lab):
    path, form = upload_path(open_tab()), {"Content-Type": "multipart/form-data; boundary=b"}

    def parts(size):
        return [b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n', b"#" * size, b"\r\n--b--\r\n"]

    assert status(lab[1], path, b"".join(parts(MOST_BYTES)), **form) == 200
    assert status(lab[1], path, b"".join(parts(2 * MOST_BYTES)), **form) == 413
    assert status(lab[1], path, iter(parts(2 * MOST_BYTES)), **form) == 413  # in chunks, of no stated length


def test_the_links_for_all_interfaces_name_each_network(monkeypatch):
    own = {socket.AF_INET: ["127.0.0.1", "192.0.2.7"], socket.AF_INET6: ["::1", "fe80::1%eth0", "2001:db8::7"]}
    card = [SimpleNamespace(family=family, address=each) for family in own for each in own[family]]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"eth0": card})
    assert (addresses("0.0.0.0"), addresses("::")) == (["127.0.0.1", "192.0.2.7"], ["::1", "2001:db8::7"])
