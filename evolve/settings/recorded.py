"""Where a job runs and where its results go. Their defaults and explanations are in `conf/common/`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from engine.errors import SettingError
from engine.limits import Checked, Range
from evolve.files.text import user_path
from evolve.output.csv_file import Dialect
from evolve.runtime.uris import checked_uri, sqlite_uri

MOST_SEED = 2**63 - 1
Seed = Annotated[int, Range(0, MOST_SEED)]


@dataclass(frozen=True, kw_only=True)
class Output(Checked):
    format: Literal["table", "json"]
    outputs: str
    csv: Dialect

    @property
    def root(self) -> Path:
        return user_path(self.outputs)


@dataclass(frozen=True, kw_only=True)
class Seeded(Checked):
    seed: Seed | None

    @property
    def fixed_seed(self) -> int:
        assert self.seed is not None, "the launcher draws a seed before a job is checked"
        return self.seed


@dataclass(frozen=True)
class RaySettings(Checked):
    address: str | None

    def __post_init__(self) -> None:
        if self.address and self.address.startswith("ray://"):
            problem = "Ray Client (ray://) is not supported. Launch from a node of the cluster"
            raise SettingError("address", f"{problem}, with host:port of its head (usually port 6379) or auto")
        if self.address and not re.fullmatch(r"auto|[^\s/]+:\d{1,5}", self.address):
            raise SettingError(
                "address", f"{self.address!r} is no address; use host:port of the cluster's head, or auto"
            )


@dataclass(frozen=True)
class MlflowSettings(Checked):
    uri: str | None
    experiment: str | None


@dataclass(frozen=True, kw_only=True)
class Store(Output):
    mlflow: MlflowSettings

    @property
    def configured_uri(self) -> str | None:
        return self.mlflow.uri or os.environ.get("MLFLOW_TRACKING_URI") or None

    def store_uri(self) -> str:
        """The MLflow store's URI, in which a database has its absolute path."""
        return checked_uri(uri) if (uri := self.configured_uri) else sqlite_uri((self.root / "mlflow.db").absolute())


@dataclass(frozen=True, kw_only=True)
class Recorded(Store, Seeded):
    """A job that runs on workers and leaves a run folder."""

    workers: Annotated[int, Range(0, 1024)] | None
    ray: RaySettings
    track: bool | None
    resume: str | None
    trust_code: bool
