"""The one module that talks to Ray: a private local cluster, or one that the user runs."""

import contextlib
import logging
import os
import secrets
import shutil
import socket
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

import engine
import evolve
from engine.errors import UserError
from evolve.runtime.signals import uninterrupted

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Or `uv run` makes Ray upload the folder and rebuild the environment.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
# Room for the tables of optimal play at the largest target. Only the part in use takes memory.
_OBJECT_STORE = 1_500_000_000
_LONGEST_SOCKET_FOLDER = 24  # Ray's sockets lie below it, and their paths end at 107 bytes


def private_ray() -> Any:
    """Import Ray so that its clusters stay on loopback, need a token and contact nothing outside."""
    if "ray" in sys.modules and os.environ.get("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER") != "0":
        raise UserError(
            "Ray was imported before farkle-lab could keep it on loopback. Import it later, start it yourself "
            "with ray.init(), or use workers=0."
        )
    os.environ.update(_QUIET, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_AUTH_MODE="token")
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray
    from ray._private.node import Node

    # Even with the dashboard and statistics off, this process asks cloud metadata addresses.
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *args, **kwargs: None  # type: ignore[method-assign]
    return ray


def short_folder() -> Path:
    base = tempfile.gettempdir()
    return Path(
        tempfile.mkdtemp(prefix="fk", dir=base if len(base) <= _LONGEST_SOCKET_FOLDER or os.name == "nt" else "/tmp")
    )


def _job_config(ray: Any) -> Any:
    """Keep the current folder off the workers' path, where a user's engine.py would shadow ours."""
    config = ray.job_config.JobConfig()
    assert hasattr(config, "_runtime_env_has_working_dir")
    config._runtime_env_has_working_dir = lambda: True
    return config


def _call(function: Callable[[Any, Any], Any], shared: Any, task: Any, folder: str) -> Any:
    with contextlib.suppress(OSError):  # another machine may not have it
        os.chdir(folder)  # a user's class may open a file by a relative path
    try:
        return function(shared, task)
    except UserError as error:
        return error  # as a value, or Ray would wrap it in a traceback


def _check_reachable(address: str) -> None:
    """Ray itself would retry for minutes."""
    try:
        place = urlsplit(f"//{address}")
        if not place.port:
            raise ValueError("it has no port")
        socket.create_connection((place.hostname, place.port), timeout=5).close()
    except (OSError, ValueError) as error:
        raise UserError(
            f"ray.address: no Ray cluster answers at {address} ({error}). Use host:port of its head."
        ) from None


class Cluster:
    def __init__(self, count: int, address: str | None, borrowed: bool) -> None:
        self._folder = short_folder()
        self._shared: tuple[Any, Any] | None = None
        self._ray: Any = None
        self._borrowed = borrowed
        try:
            with uninterrupted():
                if self._borrowed:
                    self._ray = sys.modules["ray"]
                elif address:
                    self._join(address)
                else:
                    self._start(count)
                self._remote = self._ray.remote(max_retries=20)(_call)
                self.count = max(1, int(self._ray.cluster_resources().get("CPU", 1)))
        except BaseException:
            self.close()
            raise

    def _start(self, count: int) -> None:
        self._ray = private_ray()
        self._ray.init(
            address="local",
            num_cpus=count,
            num_gpus=0,
            include_dashboard=False,
            object_store_memory=min(_OBJECT_STORE, psutil.virtual_memory().available // 4),
            logging_level=logging.ERROR,
            log_to_driver=False,
            job_config=_job_config(self._ray),
            _temp_dir=str(self._folder),
        )

    def _join(self, address: str) -> None:
        if address != "auto":
            _check_reachable(address)
        os.environ.update(_QUIET)
        import ray

        self._ray = ray
        code = {"py_modules": [engine, evolve], "excludes": ["__pycache__"]}
        try:
            ray.init(
                address=address,
                runtime_env=code,
                job_config=_job_config(ray),
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
        except Exception as error:
            raise UserError(
                f"ray.address: the cluster at {address} cannot be joined: {str(error).strip().splitlines()[0]} "
                "It needs the same Ray and Python versions, and its RAY_AUTH_MODE and RAY_AUTH_TOKEN set here too."
            ) from None

    def map(self, function: Callable[[Any, Any], Any], shared: Any, tasks: Iterable[Any]) -> Iterator[Any]:
        if self._shared is None or self._shared[0] is not shared:
            self._shared = shared, self._ray.put(shared)
        shipped = self._shared[1]
        waiting: deque[Any] = deque()
        try:
            for task in tasks:
                waiting.append(self._remote.remote(function, shipped, task, str(Path.cwd())))
                # A bounded queue keeps memory flat, however many tasks there are.
                if len(waiting) > 4 * self.count:
                    yield self._get(waiting.popleft())
            while waiting:
                yield self._get(waiting.popleft())
        except UserError:
            for each in waiting:  # or a sweep's next job would wait for each endless game among them
                self._ray.cancel(each)
            raise

    def _get(self, reference: Any) -> Any:
        # Short waits, so that Python runs our signal handlers rather than Ray's native code.
        while True:
            with uninterrupted():
                if self._ray.wait([reference], timeout=0.2)[0]:
                    result = self._ray.get(reference)
                    break
        if isinstance(result, UserError):
            raise result
        return result

    def close(self) -> None:
        with uninterrupted():
            self._shared = None
            family = []
            for process in psutil.Process().children():
                with contextlib.suppress(psutil.Error):
                    is_ours = str(self._folder) in " ".join(process.cmdline())
                    family += [process, *process.children(recursive=True)] if is_ours else []
            if self._ray and not self._borrowed:
                self._ray.shutdown()
            # Ray leaves its agents and workers to notice by themselves.
            for process in family:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            psutil.wait_procs(family, timeout=0.5)
            shutil.rmtree(self._folder, ignore_errors=True)
