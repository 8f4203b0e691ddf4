"""Where the MLflow store is, and opening it safely. With `mirror`, the only module that talks to MLflow."""

import contextlib
import logging
import os
import re
import sqlite3
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from engine.errors import UserError
from evolve.files.text import user_path
from evolve.files.write import replacing
from evolve.settings.common import Store

if TYPE_CHECKING:
    from mlflow import MlflowClient

SQLITE = "sqlite:///"
OFFLINE = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
# By default a dead server is tried for minutes.
_PATIENCE = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "30"}


def configured_uri(settings: Store) -> str | None:
    return settings.mlflow.uri or os.environ.get("MLFLOW_TRACKING_URI") or None


def store_uri(settings: Store) -> str:
    uri = configured_uri(settings) or str(settings.root / "mlflow.db")
    if uri.startswith(SQLITE) or ("://" not in uri and uri.endswith((".db", ".sqlite", ".sqlite3"))):
        return SQLITE + user_path(uri.removeprefix(SQLITE)).absolute().as_posix()
    if uri.startswith("file:") or ("://" not in uri and not uri.startswith("databricks")):
        raise UserError(
            f"mlflow.uri or MLFLOW_TRACKING_URI: {uri} is a folder store, which MLflow no longer supports. "
            "Use sqlite:///path/to/mlflow.db or a server's http:// address."
        )
    return uri


def database_file(uri: str) -> Path | None:
    return Path(uri.removeprefix(SQLITE)) if uri.startswith(SQLITE) else None


def without_password(text: str) -> str:
    return re.sub(r"(://)[^/@\s]*@", r"\1", text)


def backend_uri(uri: str) -> str:
    """As SQLAlchemy reads it: `%` and `?` in a path would be taken for syntax."""
    return uri.replace("%", "%25").replace("?", "%3F") if uri.startswith(SQLITE) else uri


def _create(path: Path) -> None:
    """Two processes that create one database ruin it, and so does an interrupt: build it aside."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        if not path.exists() or not path.stat().st_size:
            with replacing(path) as temporary:
                store = SqlAlchemyStore(backend_uri(SQLITE + temporary.as_posix()), artifact_root(path))
                store.engine.dispose()


def artifact_root(database: Path) -> str:
    return database.with_name(f"{database.stem}-artifacts").as_uri()


def connect(uri: str) -> "MlflowClient":
    os.environ.update(OFFLINE | {name: os.environ.get(name, value) for name, value in _PATIENCE.items()})
    os.environ.update(MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR="false", MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true")
    with warnings.catch_warnings(action="ignore"):
        from mlflow import MlflowClient

        for name in ("mlflow", "alembic", "urllib3"):
            logging.getLogger(name).setLevel(logging.ERROR)
        if path := database_file(uri):
            _create(path)
            # MLflow would retry a broken file for minutes.
            with contextlib.closing(sqlite3.connect(path, timeout=30)) as database:
                database.execute("SELECT count(*) FROM sqlite_master")
        return MlflowClient(backend_uri(uri))


def experiment_name(settings: Store, command: str) -> str:
    return settings.mlflow.experiment or os.environ.get("MLFLOW_EXPERIMENT_NAME") or f"farkle-{command}"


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


def runs_page(server: str, experiment: str, run: str | None = None) -> str:
    """Without the last part, the UI opens on an empty page for language models."""
    return (
        f"{server.rstrip('/')}/#/experiments/{experiment}/runs{f'/{run}' if run else ''}?workflowType=machine_learning"
    )
