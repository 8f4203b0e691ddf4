"""A search's history and checkpoint, as versioned data.

Each generation is one line of `history.jsonl`, written before the checkpoint that counts it. Whatever follows
the counted lines is from a generation that was cut off, and is dropped on resuming.
"""

import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files.write import naming, write_json
from evolve.runs.record import read_versioned
from evolve.runs.timing import mark

CHECKPOINT_VERSION = 1
HISTORY_FILE, CHECKPOINT_FILE = "history.jsonl", "checkpoint.json"


class Journal:
    def __init__(self, folder: Path) -> None:
        self._history, self._checkpoint = folder / HISTORY_FILE, folder / CHECKPOINT_FILE
        saved: dict[str, Any] = {"generations": 0, "history_bytes": 0, "state": {}}
        if self._checkpoint.exists():
            saved = read_versioned(self._checkpoint, CHECKPOINT_VERSION, "checkpoint")
        try:
            self.generations, self._bytes = int(saved["generations"]), int(saved["history_bytes"])
            self.state: dict[str, Any] = saved["state"]
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(f"{self._checkpoint}: this checkpoint is damaged ({error!r}).") from None

    def entries(self, start: int = 0) -> Iterator[dict[str, Any]]:
        """The generations after the first `start`. Each holds at least `generation` and `metrics`."""
        read = start
        try:
            if start < self.generations:
                with self._history.open("rb") as file:
                    for line in itertools.islice(file, start, self.generations):
                        entry = json.loads(line)
                        if (entry["generation"], type(entry["metrics"]), type(entry["population"])) != (
                            read + 1,
                            dict,
                            list,
                        ):
                            break
                        read += 1
                        yield entry
        except (OSError, ValueError, KeyError, TypeError):
            pass
        if read < self.generations:
            raise UserError(f"{self._history}: generation {read + 1} is missing or damaged.")

    def check(self, finished_at: int) -> None:
        """Refuse a journal that cannot be read to its end, or that is shorter than when its run last finished."""
        if sum(1 for _ in self.entries()) < finished_at:
            raise UserError(f"{self._checkpoint} is missing, or older than the run's result.")

    def append(self, entry: dict[str, Any], state: dict[str, Any]) -> None:
        line = json.dumps(entry, separators=(",", ":")).encode() + b"\n"
        with naming(self._history), self._history.open("ab") as file:
            if file.tell() != self._bytes:
                # Counted by lines, since copying through git or an editor may have changed their endings.
                with self._history.open("rb") as old:
                    kept = [(len(each), each.endswith(b"\n")) for each in itertools.islice(old, self.generations)]
                self._bytes = file.truncate(sum(length for length, _ in kept))
                line = line if all(is_ended for _, is_ended in kept) else b"\n" + line
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        mark(self._history.parent, self.generations + 1)
        counts = {"generations": self.generations + 1, "history_bytes": self._bytes + len(line)}
        write_json(self._checkpoint, {"version": CHECKPOINT_VERSION, **counts, "state": state})
        self.generations, self._bytes, self.state = self.generations + 1, self._bytes + len(line), state
