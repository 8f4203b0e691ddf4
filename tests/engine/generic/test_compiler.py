from pathlib import Path

import pytest

from engine.generic.compiler.program import FailedError, Instance, compiled
from tests.engine.generic import ordinary

NAMES = [name for name in vars(ordinary.Samples) if not name.startswith("_")]


@pytest.fixture(scope="module")
def samples():
    sources = {ordinary.__file__: Path(ordinary.__file__).read_text()}
    program = compiled(ordinary.Samples, {"__init__": ([],), **dict.fromkeys(NAMES, (0,))}, sources)
    return Instance(program, program.image([]))


def result_of(method, *arguments):
    try:
        return method(*arguments)
    except FailedError as error:
        return error.failure.cls
    except Exception as error:
        return type(error)


@pytest.mark.parametrize("name", NAMES)
def test_ordinary_python_gives_the_same_results_and_errors(samples, name):
    for number in range(-8, 10):
        plain = result_of(getattr(ordinary.Samples(None), name), number)
        assert result_of(getattr(samples, name), number) == plain, number
