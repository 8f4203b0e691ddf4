"""Reaching a store: its URI and password, a busy server, and tables of another MLflow."""

import contextlib
import getpass
import http.client
import http.server
import sqlite3
import threading
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.server import UiServer
from evolve.runtime import store
from evolve.runtime.ports import free_port
from evolve.runtime.uris import checked_uri, database_file, sqlite_uri, without_password
from tests.support import farkle, farkle_json
from tests.system.support import QUICK, all_runs, mlflow, snapshot, steps


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgresql://me:se/cret@db:5432/runs", "postgresql://db:5432/runs"),
        ("postgresql://me:se cr'e?t@db/runs", "postgresql://db/runs"),
        ("https://me:se@cret@host/mlflow", "https://host/mlflow"),
        ("https://me:se@cr:et@host/mlflow", "https://host/mlflow"),
        ("https://secret@[::1]:5000", "https://[::1]:5000"),
        ("postgresql://db/runs?password=se/cret&sslmode=require", "postgresql://db/runs?sslmode=require"),
        ("postgresql://db:5432/runs?password=se@cret", "postgresql://db:5432/runs"),
        ("mssql+pyodbc:///?odbc_connect=PWD%3Dsecret", "mssql+pyodbc:///"),
        ("mlflow.uri='mysql://db/runs?passwd=secret'", "mlflow.uri='mysql://db/runs'"),
        ("retries exceeded with url: /?password=secret/api (why)", "retries exceeded with url: /?password=*** (why)"),
        ("sqlite:///C:/me@home/été.db?timeout=60", "sqlite:///C:/me@home/été.db?timeout=60"),
        ("(see http://host:5000).", "(see http://host:5000)."),
    ],
)
def test_credentials_are_left_out_and_nothing_else(text, shown):
    assert without_password(text) == shown


def test_a_path_is_taken_as_it_is_and_a_uri_as_sqlalchemy_reads_it():
    assert database_file(checked_uri("what? 100%25.db")) == Path("what? 100%25.db").absolute()
    assert checked_uri("sqlite:///a%20b.db?timeout=60") == f"{sqlite_uri(Path('a b.db').absolute())}?timeout=60"
    assert checked_uri("https://me:se/cret@host") == "https://me:se%2Fcret@host"
    for uri in ("postgresql://me:secret@db:port/runs", "postgresql://me:se@cret@db/runs"):
        with pytest.raises(api.UserError, match=r"postgresql://db(:port)?/runs is no URI"):
            checked_uri(uri)


@pytest.mark.slow
@pytest.mark.parametrize(
    "uri", ["http://me:hush/hush@{}", "http://{}/?password=hush", "postgresql://me:hush/hush@{}/x"]
)
def test_a_password_is_neither_printed_nor_stored(uri):
    word = f"mlflow.uri='{uri.format(f'127.0.0.1:{free_port(0, 0)}')}'"
    done = [farkle("match", "-m", "seed=1,2", "games=2", word), farkle("match", "--cfg", "job", word)]
    done += [farkle("log", word, code=2), farkle("match", "+a=[" + word, code=2)]
    assert "Log it later" in done[0].stderr
    assert not any("hush" in each.stdout + each.stderr for each in done)
    assert [path for path, content in snapshot(".").items() if b"hush" in content] == []


@pytest.mark.slow
def test_a_database_takes_options_and_its_runs_name_their_user():
    first = api.run("evolve", *QUICK, "mlflow.uri='sqlite:///x.db?timeout=60'")
    longer = api.run("evolve", resume="latest", generations=3)
    assert first["notes"] == longer["notes"] == []
    assert [each.name for each in Path().rglob("[!.]*.db*")] == ["x.db"]
    (run,) = all_runs(client := mlflow("x.db"))
    assert steps(client, run.info.run_id) == [1, 2, 3]
    assert run.data.tags["mlflow.user"] == run.info.user_id == getpass.getuser()


@contextlib.contextmanager
def busy_server(port, refuses):
    """The address of a server that answers 429 where `refuses` says so, and else passes on to the one at `port`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self):
            body, status, content = self.rfile.read(int(self.headers.get("Content-Length", 0))), 429, b"{}"
            if not refuses(self.path):
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as real:
                    real.request(self.command, self.path, body, dict(self.headers))
                    status, content = (response := real.getresponse()).status, response.read()
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = answer  # noqa: N815

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.mark.slow
def test_a_server_that_refuses_each_kind_of_request_once_gets_the_whole_run():
    client, refused = mlflow("served.db"), set()

    def refuses(path):
        is_first = (kind := path.partition("?")[0]) not in refused
        refused.add(kind)
        return is_first

    with contextlib.ExitStack() as stack:
        stack.callback((real := UiServer(client.tracking_uri, free_port(0, 0))).stop)
        real.wait_until_ready()
        result = farkle_json("evolve", *QUICK, f"mlflow.uri={stack.enter_context(busy_server(real.port, refuses))}")
    (run,) = all_runs(client)
    assert "/api/2.0/mlflow/runs/log-batch" in refused
    assert (result["notes"], run.info.status, run.data.metrics["win_share"]) == ([], "FINISHED", result["win_share"])
    assert steps(client, run.info.run_id) == [1, 2]


def sql(database, statement):
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def with_older_tables():
    """A store with one run, as the MLflow before the last change to the tables left it."""
    run_id, database = api.run("match", games=2, track=True)["run_id"], Path("outputs/mlflow.db").absolute()
    store.import_mlflow()
    from alembic import command
    from mlflow.store.db.utils import _get_alembic_config

    command.downgrade(_get_alembic_config(sqlite_uri(database)), older := store._schemas()[1])
    return run_id, database, older


@pytest.mark.slow
def test_our_own_store_is_upgraded_after_a_backup():
    old, database, older = with_older_tables()
    new = farkle_json("match", "games=2", "track=true")
    assert new["notes"] == []
    assert {each.info.run_id for each in all_runs(mlflow())} == {old, new["run_id"]}
    backup = f"{database}.{older}.backup"
    assert sql(backup, "SELECT run_uuid, version_num FROM runs, alembic_version") == [(old, older)]


@pytest.mark.slow
def test_a_store_of_someone_else_or_of_a_later_mlflow_is_left_as_it_is():
    _, database, _ = with_older_tables()
    sql(database, "UPDATE experiments SET artifact_location = '/srv/mlruns/0'")
    before = database.read_bytes()
    with contextlib.closing(sqlite3.connect(database)) as connection:
        store._upgrade(connection, database)
    assert database.read_bytes() == before
    sql(database, "UPDATE alembic_version SET version_num = 'later'")
    before = database.read_bytes()
    assert "written by a later MLflow" in farkle("log", code=2).stderr
    assert database.read_bytes() == before
