import threading

import pytest

from engine.farkle.exact.ragged import side_by_side


def test_tasks_side_by_side_keep_their_order_and_share_the_progress():
    told = []
    assert side_by_side([lambda progress, at=at: progress(1.0) or at for at in range(4)], told.append) == [0, 1, 2, 3]
    assert told == [0.25, 0.5, 0.75, 1.0]


def test_a_failure_ends_the_other_tasks():
    started, ended = threading.Event(), threading.Event()

    def failing(progress):
        started.wait(2)  # on one core the other never starts
        raise ValueError

    def endless(progress):
        started.set()
        try:
            while not ended.wait(0.01):
                progress(0.5)
        finally:
            ended.set()

    with pytest.raises(ValueError):
        side_by_side([failing, endless], None)
    assert not started.is_set() or ended.wait(20)
