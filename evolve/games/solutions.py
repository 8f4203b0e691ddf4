"""Solved games, cached on disk by rules and format version. A cache that cannot be used is rebuilt."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from engine.compiled import Floats
from engine.farkle.exact.solve import Solution, policy_of, solve
from engine.farkle.personas.seats import seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.policy import Policy
from engine.farkle.rules import Rules, Setup
from engine.farkle.tables import compile_rules
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import replacing
from evolve.runs.session import Watcher

# Raise it whenever the solver's results change.
SOLUTION_VERSION = 1
_policies: dict[str, Policy] = {}  # only the latest, since one takes some 70 MB


def _key(rules: Rules, **more: Any) -> str:
    """A solution covers every head start that keeps the score unit, whatever the rules are called."""
    data = schema.as_data(replace(rules, name="", head_start=0)) | {"unit": compile_rules(rules).unit}
    return json.dumps({"version": SOLUTION_VERSION, "rules": data, **more}, sort_keys=True)


def _stored(path: Path, key: str) -> Sequence[Floats]:
    # The archive's checksums find damage, which can surface as almost any exception.
    with contextlib.suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        if stored["key"] == key:
            return stored["first"], stored["second"]
    return ()


class Solutions:
    def __init__(self, outputs: Path, watcher: Watcher | None = None) -> None:
        self.outputs, self.folder, self.watcher = outputs, outputs / "solutions", watcher or Watcher()
        self.solved = 0  # how many were not in the cache

    @contextlib.contextmanager
    def _alone(self, path: Path) -> Iterator[None]:
        """Several workers or lab views may want one solution at once. One solves, and the others then read it."""
        lock = FileLock(path.with_suffix(".lock"), timeout=0.1)
        while True:
            try:
                lock.acquire()
                break
            except Timeout:
                self.watcher.progress("Waiting for a solution that is being worked out", None)
            except OSError:
                break  # a folder that cannot be written, which the attempt to cache reports
        try:
            yield
        finally:
            lock.release()

    def _cached(self, key: str, work: Callable[[], Sequence[Floats]]) -> Sequence[Floats]:
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.npz"
        if stored := _stored(path, key):
            return stored
        with self._alone(path):
            if stored := _stored(path, key):
                return stored
            first, second = work()
            self.solved += 1
            try:
                with replacing(path) as temporary, temporary.open("wb") as new:
                    np.savez(new, key=key, first=first, second=second)
            except OSError as error:
                self.watcher.note(f"The solution could not be cached in {self.folder} ({error.strerror}).")
        return first, second

    def _progress(self, task: str) -> Callable[[float], None]:
        return lambda done: self.watcher.progress(task, done)

    def optimal(self, rules: Rules) -> Solution:
        return Solution(*self._cached(_key(rules), lambda: solve(rules, None, self._progress("Solving the game"))))

    def policy(self, rules: Rules) -> Policy:
        if (policy := _policies.get(key := _key(rules))) is None:
            _policies.clear()
            policy = _policies[key] = policy_of(rules, self.optimal(rules))
        return policy

    def best_answer(self, player: Player, setup: Setup) -> tuple[float, float]:
        """The greatest win share that anyone can have against the player: when starting, and when not."""
        rules, persona = setup.rules, player.persona

        def openings() -> Sequence[Floats]:
            if isinstance(persona, Optimal):
                solution = self.optimal(rules)
            else:
                solution = solve(
                    rules, seats_of(persona, setup), self._progress(f"Finding the best answer to {player.name}")
                )
            return solution.to_move[0, 0], solution.waiting[1, 0]

        key = _key(rules, kind=persona.kind, persona=schema.as_data(persona), endgame=setup.endgame)
        first, second = (
            float(by_head_start[compile_rules(rules).head_start]) for by_head_start in self._cached(key, openings)
        )
        return first, second

    def ready(self, player: Player, rules: Rules) -> Player:
        """The player with the tables that it needs, so that no worker solves the game again."""
        if isinstance(player.persona, Optimal):
            return replace(player, persona=Optimal(self.policy(rules)))
        return player
