import os
import signal
import time

import pytest

from scanproof.errors import WorkerError
from scanproof.workers import Workers


def test_a_crash_fails_its_own_task_only():
    with Workers(1) as workers:
        crashing, following = workers.submit(os._exit, 9), workers.submit(abs, -2)
        with pytest.raises(WorkerError, match="crashed"):
            crashing.result()
        assert following.result() == 2


def test_a_hung_task_is_stopped():
    with Workers(1, seconds=1) as workers:
        hanging, following = workers.submit(time.sleep, 600), workers.submit(abs, -2)
        with pytest.raises(WorkerError, match="more than 1 seconds"):
            hanging.result()
        assert following.result() == 2


def test_closing_ends_the_wait_for_unfinished_tasks():
    with Workers(1) as workers:
        waiting = [workers.submit(time.sleep, 600) for _ in range(3)]
    assert all(future.exception() for future in waiting)


def test_a_process_that_is_killed_while_idle_costs_nothing():
    with Workers(1) as workers:
        own = workers.share()
        os.kill(workers.submit(os.getpid).result(), signal.SIGKILL)
        time.sleep(0.5)
        assert own.submit(abs, -2).result() == workers.submit(abs, 2).result() == 2


def test_the_waiting_tasks_of_a_cancelled_job_do_not_hold_up_the_next(tmp_path):
    with Workers(1) as workers:
        own = workers.share()
        own.submit(os.system, f"mkdir '{tmp_path}/first'; sleep 600")
        for number in range(50):
            own.submit(os.mkdir, tmp_path / str(number))
        while not (tmp_path / "first").exists():
            time.sleep(0.01)
        own.cancel()
        assert workers.submit(abs, -2).result() == 2
    assert len(list(tmp_path.iterdir())) <= 2  # one more may have been handed over
