"""What to do about a job that the exact methods do not reach. Only advice that was tried is given."""

from collections.abc import Callable
from typing import TypeVar

from engine.errors import BeyondExactError, UserError
from evolve.settings.common import Config

Job = TypeVar("Job")


def checked_with_advice(check: Callable[[Config], Job], config: Config) -> Job:
    try:
        return check(config)
    except BeyondExactError as error:
        for key in (key for key in ("method", "fitness") if config.get(key) == "exact"):
            try:
                check(config | {key: "simulate"})
            except UserError:
                break
            raise BeyondExactError(f"{error} Simulation has no such limit: use {key}=simulate.") from None
        raise
