"""`timing.jsonl`: when a run worked. It is kept apart from the history, so that equal runs write equal histories."""

import contextlib
import itertools
import json
import time
from datetime import datetime
from pathlib import Path

from evolve.runs.record import Record

TIMING_FILE, TIMING_VERSION = "timing.jsonl", 1
START = "start"


def mark(folder: Path, event: str | int) -> None:
    """Note that the work starts, that it has reached a generation, or that it is still going on."""
    line = json.dumps({"version": TIMING_VERSION, "event": event, "time": time.time_ns() // 10**6})
    with contextlib.suppress(OSError), (folder / TIMING_FILE).open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def _milliseconds(moment: str) -> int:
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


class Timing:
    """A run's times in milliseconds. A folder without the file has only those of its record."""

    def __init__(self, record: Record) -> None:
        events, path = [], record.folder / TIMING_FILE
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(ValueError, KeyError, TypeError):  # a line that a kill cut off
                data = json.loads(line)
                events.append((str(data["event"]), int(data["time"])))
        events = events or [
            (START, _milliseconds(record.created)),
            ("end", _milliseconds(record.ended or record.created)),
        ]
        self.start, self._at = events[0][1], dict(events)
        self.worked = sum(end - begin for (_, begin), (event, end) in itertools.pairwise(events) if event != START)

    def of_generation(self, generation: int, generations: int) -> int:
        return self._at.get(str(generation), self.start + self.worked * generation // generations)
