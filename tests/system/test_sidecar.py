"""The second process: it never reads while it works, is not waited for without end, and ends with its parent."""

import os
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import psutil
import pytest

from engine.errors import UserError
from evolve.runtime import sidecar
from tests.system.support import alive, end, wait_until

pytestmark = pytest.mark.slow


def lines_of_other_threads():
    others = (frame for ident, frame in sys._current_frames().items() if ident != threading.get_ident())
    return [each.line for frame in others for each in traceback.extract_stack(frame)]


@pytest.fixture
def other(monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    yield (started := sidecar.Sidecar())
    started.close()


def test_no_thread_waits_on_standard_input_during_a_call(other):
    other.call(time.sleep, 0.1)
    lines = other.call(lines_of_other_threads)
    assert lines and not any("stdin" in line for line in lines)


def test_a_call_that_never_ends_is_given_up_and_the_next_one_is_answered(other, monkeypatch):
    first = other.call(os.getpid)
    with monkeypatch.context() as short, pytest.raises(UserError, match="no answer within 1 s"):
        short.setattr(sidecar, "MOST_SECONDS", 1)
        other.call(time.sleep, 10**6)
    assert not psutil.pid_exists(first)
    assert other.call(abs, -1) == 1


def test_it_ends_in_the_middle_of_a_call_when_its_parent_is_killed():
    work = "import os, time; open('busy', 'w').close(); time.sleep(10**6)"
    code = f"from evolve.runtime.sidecar import SIDECAR; SIDECAR.call(exec, {work!r}, {{}})"
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        wait_until(Path("busy").exists, "the call")
        children = psutil.Process(parent.pid).children()
        parent.kill()
    try:
        assert children and wait_until(lambda: not alive(children), "the sidecar's end")
    finally:
        end(children)
