"""Opening an MLflow store safely, and reading from it. Nothing from a store is unpickled or run."""

import atexit
import contextlib
import itertools
import logging
import os
import re
import shutil
import sqlite3
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from engine.errors import UserError
from evolve.files.text import MOST_BYTES, decode
from evolve.files.write import replacing
from evolve.runtime.imports import hidden
from evolve.runtime.uris import database_file, is_server, sqlite_uri, without_password

if TYPE_CHECKING:
    from filelock import BaseFileLock
    from mlflow import MlflowClient

PAGE = 1000
_INFO = ("run_id", "experiment_id", "status", "start_time")
OFFLINE = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_QUIET = {"MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true"}
_DEFAULTS = {
    # A busy server is asked again for half a minute, or as long as it asks for. MLflow would take four minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "5",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    # A connection that is kept would follow a database file to wherever it is moved.
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",
}


def cause(error: BaseException) -> str:
    """An error in one line, fit to show and to store."""
    text = " ".join(without_password(str(error)).split())
    return text if isinstance(error, UserError) else f"{type(error).__name__}: {text[:300]}"


def artifact_root(database: Path) -> str:
    return database.with_name(f"{database.stem}-artifacts").as_uri()


def _alone_with(database: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(database.with_name(f".{database.name}.lock"))


def _create(path: Path) -> None:
    """Create a database beside its place: two processes that create one ruin it, and so does an interrupt."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    path.parent.mkdir(parents=True, exist_ok=True)
    with _alone_with(path):
        if not path.exists() or not path.stat().st_size:
            with replacing(path) as temporary:
                store = SqlAlchemyStore(sqlite_uri(temporary), artifact_root(path))
                store.engine.dispose()


@cache
def _schemas() -> list[str]:
    """The versions of its tables that the installed MLflow knows, the latest first."""
    from alembic.script import ScriptDirectory
    from mlflow.store.db.utils import _get_alembic_config

    return [each.revision for each in ScriptDirectory.from_config(_get_alembic_config("")).walk_revisions()]


def _schema_of(connection: sqlite3.Connection) -> str:
    return str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])


def _upgrade(connection: sqlite3.Connection, database: Path) -> None:
    """Give a database that we made the tables of the installed MLflow, and keep a backup beside it."""
    from mlflow.store.db.utils import _upgrade_db, create_sqlalchemy_engine

    if (schema := _schema_of(connection)) not in _schemas():
        raise UserError(f"{database} was written by a later MLflow than this one; upgrade farkle-lab and MLflow")
    ours = "SELECT 1 FROM experiments WHERE experiment_id = 0 AND artifact_location LIKE 'file:%-artifacts/0'"
    if schema == _schemas()[0] or not connection.execute(ours).fetchall():  # another's may serve an older MLflow too
        return
    with _alone_with(database), tempfile.TemporaryDirectory() as folder:
        if _schema_of(connection) != schema:  # another launch was quicker
            return
        # A migration that is cut short ruins a database, so it works on a copy, which comes back in one transaction.
        with contextlib.closing(sqlite3.connect(draft := Path(folder, "draft.db"))) as copy:
            connection.backup(copy)
            with replacing(database.with_name(f"{database.name}.{schema}.backup")) as backup:
                shutil.copyfile(draft, backup)
            _upgrade_db(engine := create_sqlalchemy_engine(sqlite_uri(draft)))
            engine.dispose()
            copy.backup(connection)


def _follow_move(connection: sqlite3.Connection, database: Path) -> None:
    """Point the artifacts that lay beside a database at where it lies now. MLflow stores absolute paths."""
    from urllib.request import url2pathname

    places = [place for (place,) in connection.execute("SELECT artifact_location FROM experiments")]
    roots = {found[1] for place in places if (found := re.fullmatch(r"(file:.*-artifacts)(/\d+)?", place or ""))}
    for old in roots:
        then, below = Path(url2pathname(urlsplit(old).path)), "substr({0} || '/', 1, length(:old) + 1) = :old || '/'"
        now = database.with_name(then.name)
        if now.resolve() == then.resolve():
            continue
        runs = connection.execute(f"SELECT artifact_uri FROM runs WHERE {below.format('artifact_uri')}", {"old": old})
        folders = [uri.removeprefix(f"{old}/") for (uri,) in runs]
        # Any other location is one that the user chose, which may have a name like ours.
        is_unused_default = not folders and f"{old}/0" in places and not then.exists()
        if (
            is_unused_default
            or then.with_name(database.name).exists()
            or any((now / each).exists() for each in folders)
        ):
            for table, column in (("experiments", "artifact_location"), ("runs", "artifact_uri")):
                moved = f"{column} = :new || substr({column}, length(:old) + 1)"
                connection.execute(
                    f"UPDATE {table} SET {moved} WHERE {below.format(column)}", {"old": old, "new": now.as_uri()}
                )


def is_writable(path: Path) -> bool:
    """Whether this file or folder can be changed, or else made."""
    return os.access(next(each for each in (path, *path.absolute().parents) if each.exists()), os.W_OK)


@cache
def scratch() -> Path:
    """A folder for what cannot be written into a study that is read-only."""
    folder = tempfile.mkdtemp(prefix="farkle-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def readable(uri: str) -> str:
    """The store itself; or, of a database that is read-only, a copy that MLflow can work in."""
    database = database_file(uri)
    if not database or not database.exists() or (is_writable(database) and is_writable(database.parent)):
        return uri
    copy = shutil.copyfile(database, Path(tempfile.mkdtemp(dir=scratch()), "copy.db"))
    with contextlib.closing(sqlite3.connect(copy)) as connection, connection:
        _follow_move(connection, database)
    return sqlite_uri(copy, uri)


def import_mlflow() -> type["MlflowClient"]:
    os.environ.update(_DEFAULTS | os.environ | OFFLINE | _QUIET)
    with warnings.catch_warnings(action="ignore"):
        from mlflow import MlflowClient
    for name in ("mlflow", "alembic", "urllib3"):
        logging.getLogger(name).setLevel(logging.ERROR)
    return MlflowClient


def import_slim_mlflow() -> None:
    """Import it as mlflow-skinny is, without its data libraries, which takes a quarter less. For the sidecar."""
    with hidden("pandas", "pyarrow", "scipy"):
        import_mlflow()


def connect(uri: str) -> "MlflowClient":
    """Open a store. A database is created if it is new, and mended if it was moved or MLflow was upgraded."""
    client = import_mlflow()
    with warnings.catch_warnings(action="ignore"):
        if path := database_file(uri):
            if not path.exists() or not path.stat().st_size:
                _create(path)
            # This also finds a broken file, which MLflow would retry for minutes.
            with contextlib.closing(sqlite3.connect(path, timeout=30)) as connection, connection:
                _upgrade(connection, path)
                _follow_move(connection, path)
        elif is_server(uri):
            from mlflow.utils.credentials import get_default_host_creds
            from mlflow.utils.rest_utils import http_request

            # Any answer will do. Retries are for a server that is busy, and would wait a minute for one that is gone.
            http_request(get_default_host_creds(uri), "/health", "GET", max_retries=0, raise_on_status=False)
        return client(uri, uri)


def _pages(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    page = None
    while page is None or page.token:
        yield from (page := search(*arguments, max_results=PAGE, page_token=page.token if page is not None else None))


def search_runs(client: "MlflowClient", condition: str) -> Iterator[Any]:
    """Every run that meets a condition, in all experiments."""
    experiments = (each.experiment_id for each in _pages(client.search_experiments))
    while some := list(itertools.islice(experiments, PAGE)):
        yield from _pages(client.search_runs, some, condition)


def _has_moved(database: Path) -> bool:
    with contextlib.closing(sqlite3.connect(database, timeout=30)) as connection:  # which commits nothing
        _follow_move(connection, database)
        return connection.total_changes > 0


def _runs_in(database: Path) -> list[Any]:
    """Read the tables themselves, since importing MLflow takes far longer than all else in a listing."""
    with contextlib.closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.execute("BEGIN")  # so that all tables are of one moment
        rows = connection.execute(
            f"SELECT run_uuid, {', '.join(_INFO[1:])} FROM runs JOIN experiments USING (experiment_id) "
            "WHERE runs.lifecycle_stage = 'active' AND experiments.lifecycle_stage = 'active' "
            "ORDER BY start_time DESC, run_uuid"
        )
        infos = [SimpleNamespace(**dict(zip(_INFO, row, strict=True))) for row in rows]
        data = {info.run_id: dict[str, Any](tags={}, params={}, metrics={}) for info in infos}
        for part, table in (("tags", "tags"), ("params", "params"), ("metrics", "latest_metrics")):
            for run_id, key, value in connection.execute(f"SELECT run_uuid, key, value FROM {table}"):
                if run_id in data:
                    data[run_id][part][key] = value
    for info in infos:
        info.experiment_id = str(info.experiment_id)
    runs = (SimpleNamespace(info=info, data=SimpleNamespace(**data[info.run_id])) for info in infos)
    return [run for run in runs if run.data.tags.get("code_version")]


def our_runs(uri: str) -> list[Any]:
    """The runs of farkle-lab in a store, newest first. Each has MLflow's `data`, and of its `info` at least `_INFO`."""
    if not (database := database_file(uri)):
        return list(search_runs(connect(uri), "tags.code_version != ''"))
    if not database.exists() or not database.stat().st_size:
        return []
    if _has_moved(database):
        connect(uri)  # which mends that
    return _runs_in(database)


def artifacts(client: "MlflowClient", run: Any) -> Any:
    """A run's files. The client's own methods remember a run's location, even after the study has been copied."""
    from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

    return get_artifact_repository(run.info.artifact_uri, tracking_uri=client.tracking_uri)


def experiment_id(client: "MlflowClient", uri: str, name: str) -> str:
    """Find the experiment, or create it. One that was deleted keeps its name, so a numbered one follows it."""
    from mlflow.exceptions import MlflowException

    database = database_file(uri)
    for number in range(1, 1000):
        title = name if number == 1 else f"{name}-{number}"
        if (found := client.get_experiment_by_name(title)) is None:
            try:
                kind = {"mlflow.experimentKind": "custom_model_development"}
                return str(client.create_experiment(title, artifact_root(database) if database else None, kind))
            except MlflowException:
                if (found := client.get_experiment_by_name(title)) is None:  # else another launch was quicker
                    raise
        if found.lifecycle_stage == "active":
            return str(found.experiment_id)
    raise UserError(f"mlflow.experiment: {name} has been deleted too often; choose another name")


def _model_source(client: "MlflowClient", reference: str) -> tuple[str, str]:
    """The run's file behind a registered model, and a name for it."""
    if not (parts := re.fullmatch(r"models:/([^/@]+)(?:/(\d+|latest)|@([\w-]+))", reference)):
        raise UserError("write models:/<name>/<version>, with a number or latest, or models:/<name>@<alias>")
    name, number, alias = parts.groups()
    if number == "latest":
        number = max((each.version for each in client.get_registered_model(name).latest_versions), key=int, default="1")
    version = client.get_model_version_by_alias(name, alias) if alias else client.get_model_version(name, number)
    if not str(version.source).startswith("runs:/"):
        raise UserError("this model is no persona file of a run; register one with `farkle export register=`")
    return str(version.source), f"{name}-v{version.version}"


def _stored_text(client: "MlflowClient", reference: str) -> tuple[str, str]:
    source, name = _model_source(client, reference) if reference.startswith("models:") else (reference, "")
    if not (parts := re.fullmatch(r"runs:/([0-9a-f]+)/(.+)", source)) or ".." in Path(parts[2]).parts:
        raise UserError("write runs:/<id>/champion.yaml")
    start, path = parts.groups()
    runs = [client.get_run(start)] if len(start) == 32 else list(search_runs(client, f"tags.id LIKE '{start}%'"))
    if len(runs) != 1:
        raise UserError(f"{len(runs)} runs in the store have an id that starts with {start}")
    files = artifacts(client, runs[0])
    sizes = {each.path: each.file_size for each in files.list_artifacts(path.rpartition("/")[0] or None)}
    if sizes.get(path) is None or sizes[path] > MOST_BYTES:
        raise UserError(f"the run has no file {path} of at most {MOST_BYTES:,} bytes")
    with tempfile.TemporaryDirectory() as folder:
        text = decode(Path(files.download_artifacts(path, folder)).read_bytes(), reference)
    return text, name or f"{Path(path).stem}-{runs[0].info.run_id[:8]}"


def stored_text(uri: str, reference: str) -> tuple[str, str]:
    """The text of a file given as runs:/… or models:/…, and a name for it."""
    if (database := database_file(uri)) and not database.exists():
        raise UserError(f"{reference}: there is no MLflow store {database}. Name one with mlflow.uri=.")
    try:
        return _stored_text(connect(readable(uri)), reference)
    except Exception as error:
        raise UserError(f"{reference} cannot be read from {without_password(uri)}: {cause(error)}") from None
