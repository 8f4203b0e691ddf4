"""Work for a process apart, which has to import it by name."""

import os
import time

from engine.errors import UserError


def own_process(watcher):
    return os.getpid()


def refuse(watcher):
    raise UserError("too large")


def never_end(watcher):
    watcher.progress("Stuck", 0.5)
    time.sleep(600)
