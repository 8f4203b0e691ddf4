"""Solved games, cached on disk by rules, players, their dice and format version.

A file is written whole or not at all, and one that cannot be used is rebuilt. Beyond a size limit, those that have
not been used for the longest are deleted. What would fill most of it alone is not stored.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiled import frozen
from engine.farkle.die import DiceSet
from engine.farkle.exact.limits import covered_from
from engine.farkle.exact.solution import Contest, Offers, Solution, policy_of, policy_with, shares_by_head_start
from engine.farkle.exact.solve import solve_all
from engine.farkle.personas.base import Persona
from engine.farkle.personas.seats import seats_of
from engine.farkle.personas.solved import Optimal, Solved, facing
from engine.farkle.policy import Policy
from engine.farkle.rules import Rules, Setup
from engine.farkle.tables import compile_rules
from evolve.files import schema
from evolve.files.persona_file import Player, persona_data
from evolve.files.write import replacing
from evolve.runs.session import Watcher
from evolve.settings.players import ClassPersona

# Raise it whenever the solver's results change.
SOLUTION_VERSION = 1
MOST_BYTES = 10**9
_LARGEST_PART = 0.6  # of that, for one file: it must not push out the solution that it was made from
_AT_ONCE = 12  # best answers that are solved together, and lost together if the process is killed
_LARGE_AT_ONCE = 4  # under a penalty, where each can take hundreds of MB
_policies: dict[str, Policy] = {}  # only the latest for each side, since one takes from 70 MB up
Arrays = Sequence[NDArray[Any]]  # what one file holds
_OPTIMAL = Optimal()
_NAMES = ("first", "second", "third", "fourth", "fifth")
# Keys name these rules only where they are in use, so that the solutions from before they existed still serve.
_UNUSED = {"piggyback": False, "landing": "any", "last_die_tries": 1, "add_to_triple": False}.items()


def _identity(persona: Persona, rules: Rules) -> dict[str, Any]:
    if isinstance(persona, ClassPersona) and (made := persona.compiled(rules)):
        return {"class": made.identity, "dice": persona.dice}
    return persona_data(persona)


def _key(rules: Rules, **more: Any) -> str:
    """A solution covers every head start that keeps the score unit, whatever the rules are called."""
    stated = dict(each for each in schema.as_data(replace(rules, name="", head_start=0)).items() if each not in _UNUSED)
    data = {"rules": stated, "unit": compile_rules(rules).unit, **more}
    return json.dumps({"version": SOLUTION_VERSION, **schema.as_data(data)}, sort_keys=True)


def _stored(path: Path, key: str) -> Arrays:
    # The archive's checksums find damage, which can surface as almost any exception.
    with contextlib.suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        if stored["key"] == key:
            arrays = [stored[name] for name in _NAMES if name in stored]
            with contextlib.suppress(OSError):
                os.utime(path)  # marks it as used
            return arrays
    return ()


def _trim(folder: Path) -> None:
    """Keep the latest files, up to the size limit. What a killed process left half written goes like the others."""
    files = []
    for path in (*folder.glob("*.npz"), *folder.glob(".*.tmp")):
        with contextlib.suppress(OSError):  # another process may have deleted it
            files.append((path.stat().st_mtime_ns, path.stat().st_size, path))
    size = 0
    for place, (_, own, path) in enumerate(sorted(files, reverse=True)):
        size += own
        if place and size > MOST_BYTES:
            with contextlib.suppress(OSError):
                path.unlink()
                path.with_suffix(".lock").unlink()


class Solutions:
    def __init__(self, outputs: Path, watcher: Watcher | None = None) -> None:
        self.outputs, self.folder, self.watcher = outputs, outputs / "solutions", watcher or Watcher()
        self.solved = 0  # how many were not in the cache

    @contextlib.contextmanager
    def _alone(self, path: Path) -> Iterator[None]:
        """Several workers or lab views may want one solution at once. One solves, and the others then read it."""
        from filelock import FileLock, Timeout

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

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.npz"

    def _store(self, key: str, arrays: Arrays) -> None:
        if sum(each.nbytes for each in arrays) > _LARGEST_PART * MOST_BYTES:
            return
        try:
            with replacing(self._path(key)) as temporary, temporary.open("wb") as new:
                np.savez(new, allow_pickle=False, key=key, **dict(zip(_NAMES, arrays, strict=False)))
            _trim(self.folder)
        except OSError as error:
            self.watcher.note(f"The solution could not be cached in {self.folder} ({error.strerror}).")

    def _all_cached(self, keys: Sequence[str], work: Callable[[list[str]], Sequence[Arrays]]) -> dict[str, Arrays]:
        """What is stored under each key. `work` is given the keys that are missing."""
        found = {key: _stored(self._path(key), key) for key in keys}
        with contextlib.ExitStack() as locks:
            # In one order for everyone, so that no two wait for each other.
            for key in sorted(key for key in found if not found[key]):
                locks.enter_context(self._alone(self._path(key)))
                found[key] = _stored(self._path(key), key)
            if missing := [key for key in found if not found[key]]:
                for key, arrays in zip(missing, work(missing), strict=True):
                    found[key], self.solved = arrays, self.solved + 1
                    self._store(key, arrays)
        return found

    def _cached(self, key: str, work: Callable[[], Arrays]) -> Arrays:
        return self._all_cached([key], lambda keys: [work()])[key]

    def _progress(self, task: str) -> Callable[[float], None]:
        return lambda done: self.watcher.progress(task, done)

    def solution(self, persona: Solved, rules: Rules, score: int = 0) -> Solution:
        """Its shares in all positions in which both players have at least this score, in steps."""
        lowest = covered_from(rules, score)

        def shares() -> Arrays:
            (solved,) = solve_all(rules, [persona.contest(rules)], self._progress("Solving the game"), lowest)
            return [
                solved.to_move,
                solved.waiting,
                np.array(solved.lowest),
                *(solved.offers if rules.piggyback else ()),
            ]

        to_move, waiting, below, *offers = self._cached(
            _key(rules, shares=persona_data(persona), lowest=lowest), shares
        )
        return Solution(to_move, waiting, int(below), persona.dice, Offers(*offers))

    def optimal(self, rules: Rules, score: int = 0, dice: DiceSet = (), other_dice: DiceSet = ()) -> Solution:
        return self.solution(Optimal(dice=dice, other_dice=other_dice), rules, score)

    def policy(self, rules: Rules, persona: Solved = _OPTIMAL) -> Policy:
        if (policy := _policies.get(key := _key(rules, moves=persona_data(persona)))) is None:
            stands_for_both = isinstance(persona, Optimal) and persona.dice == persona.other_dice
            for old in list(_policies)[: None if stands_for_both else -1]:
                _policies.pop(old, None)
            solution = self.solution(persona, rules)

            def moves() -> Arrays:
                made = policy_of(rules, solution, self._progress("Working out the best moves"))
                return made.first, made.advantage

            first, advantage = self._cached(key, moves)
            policy = _policies[key] = policy_with(rules, solution, frozen(first), frozen(advantage, np.float32))
        return policy

    def best_answers(
        self, players: Sequence[Player], setup: Setup, sets: Sequence[DiceSet] = ()
    ) -> list[tuple[float, float]]:
        """The greatest win share that anyone can have against each player: when starting, and when not.

        `sets` has the dice that answer each player, unless they are all ordinary.
        """
        rules, head_start = setup.rules, compile_rules(setup.rules).head_start
        pairs = list(zip(players, sets or [()] * len(players), strict=True))
        keys = [
            _key(rules, answers=_identity(each.persona, rules), dice=dice, endgame=setup.endgame)
            for each, dice in pairs
        ]
        by_key = dict(zip(keys, pairs, strict=True))

        def contest(player: Player, dice: DiceSet) -> Contest:
            return Contest(dice, seats_of(self.ready(player, rules).persona, setup))

        def openings(missing: list[str]) -> list[Arrays]:
            others = [key for key in missing if not isinstance(by_key[key][0].persona, Optimal)]
            whom = by_key[others[0]][0].name if len(others) == 1 else f"each of {len(others)} players"
            contests = [contest(*by_key[key]) for key in others]
            progress = self._progress(f"Finding the best answer to {whom}")
            solved = solve_all(rules, contests, progress, lowest=None) if others else []
            answers = dict(zip(others, solved, strict=True))
            solutions = (
                answers.get(key) or self.optimal(rules, 0, by_key[key][1], by_key[key][0].persona.dice)
                for key in missing
            )
            return [shares_by_head_start(rules, each) for each in solutions]

        found: dict[str, Arrays] = {}
        at_once = 1 if rules.piggyback else _LARGE_AT_ONCE if rules.farkle_penalty else _AT_ONCE
        for first in range(0, len(keys), at_once):
            found |= self._all_cached(keys[first : first + at_once], openings)
        return [(float(found[key][0][head_start]), float(found[key][1][head_start])) for key in keys]

    def knowing(self, persona: Persona, rules: Rules, other_dice: DiceSet = ()) -> Persona:
        """The persona with the tables that it needs against these dice, so that no worker solves the game again."""
        persona = facing(persona, other_dice)
        return persona.knowing(self.policy(rules, persona)) if isinstance(persona, Solved) else persona

    def ready(self, player: Player, rules: Rules, other_dice: DiceSet = ()) -> Player:
        return replace(player, persona=self.knowing(player.persona, rules, other_dice))
