"""MLflow's own UI, as a child process on loopback."""

import atexit
import contextlib
import http.client
import os
import subprocess
import sys
import tempfile
import time

import psutil

from engine.errors import UserError
from evolve.runtime import store, uris
from evolve.runtime.ports import LOOPBACK
from evolve.runtime.signals import uninterrupted

_START_SECONDS = 180
# Browsing needs no job runner.
_LEAN = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}


class UiServer:
    def __init__(self, uri: str, port: int) -> None:
        self.port, self.address = port, f"http://{LOOPBACK}:{port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        database = uris.database_file(uri)
        # -P keeps a user's own files in the current folder from shadowing a library.
        command = [sys.executable, "-P", "-m", "uvicorn", "evolve.runtime.mlflow_site:site"]
        command += ["--host", LOOPBACK, "--port", str(port)]
        # As `mlflow server` tells its workers. The URI may hold a password, which a command line would show to all.
        environment = os.environ | store.OFFLINE | _LEAN | {"_MLFLOW_SERVER_FILE_STORE": uri}
        environment |= {"_MLFLOW_SERVER_ARTIFACT_ROOT": store.artifact_root(database)} if database else {}
        self._process = subprocess.Popen(command, env=environment, stdout=self._log, stderr=subprocess.STDOUT)
        atexit.register(self.stop)  # a signal can come before anyone waits for it

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def _failure(self) -> UserError:
        if self._log.closed:
            return UserError("The MLflow UI was stopped.")
        self._log.seek(0)
        last = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        return UserError(f"The MLflow UI stopped: {uris.without_password(''.join(last))}")

    def wait_until_ready(self) -> None:
        """If that fails or is interrupted, the server is stopped."""
        try:
            self._wait()
        except BaseException:
            self.stop()
            raise

    def _wait(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.is_alive and time.monotonic() < deadline:
            connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=2)
            with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(connection):
                connection.request("GET", "/health")
                if connection.getresponse().status == 200:
                    return
            time.sleep(0.2)
        raise self._failure()

    def serve(self) -> None:
        """Until the user stops it."""
        try:
            self._process.wait()
            raise self._failure()
        finally:
            self.stop()

    def stop(self) -> None:
        with uninterrupted(), contextlib.closing(self._log):
            family = []
            if self.is_alive:
                with contextlib.suppress(psutil.Error):
                    family = [parent := psutil.Process(self._process.pid), *parent.children(recursive=True)]
            for process in family:
                with contextlib.suppress(psutil.Error):
                    process.terminate()
            for process in psutil.wait_procs(family, timeout=3)[1]:
                with contextlib.suppress(psutil.Error):
                    process.kill()
