"""The one way to call a worker process, with the plain process and with the tournament's supervised one."""

import asyncio
import os
from contextlib import closing

import psutil
import pytest

from nightmarket.ai.workers.async_worker import AsyncWorker
from nightmarket.ai.workers.worker import BackgroundProcess, Worker, WorkerDied
from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from tests.ai.workers.test_thinking import has_died
from tests.net.clients import until

EVALUATOR = """
import os, signal
from nightmarket.ai.workers.worker import serve

serve(lambda job, progress: eval(job))
"""
WAIT_FOR_EVER = "progress(os.getpid()), signal.pause()"


@pytest.fixture(autouse=True)
def evaluator(tmp_path, monkeypatch):
    """A worker whose jobs are Python expressions. No test may leave a process behind."""
    (tmp_path / "evaluator.py").write_text(EVALUATOR)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


@pytest.fixture(params=[BackgroundProcess, SupervisedProcess])
def worker(request):
    with closing(Worker("evaluator", request.param)) as worker:
        yield worker


def test_one_process_takes_job_after_job_whatever_they_print(worker):
    pid, shares = worker.call("os.getpid()"), []
    assert worker.call("progress(0.5), print('noise', flush=True), progress(1)", shares.append) == (None,) * 3
    assert worker.call(f"len({'x' * 300_000!r}) * 'y'") == "y" * 300_000
    assert (shares, worker.call("os.getpid()")) == ([0.5, 1], pid)


async def test_a_process_that_died_while_idle_is_replaced(worker):
    first = psutil.Process(worker.call("os.getpid()"))
    first.kill()
    await until(lambda: has_died(first))
    assert worker.call("os.getpid()") != first.pid


def test_a_job_that_kills_its_process_is_not_tried_again_and_the_next_job_works(worker):
    tries = []
    worker.call("1")
    with pytest.raises(WorkerDied):
        worker.call("progress(0), os._exit(1)", tries.append)
    assert (tries, worker.call("2")) == ([0], 2)


def test_the_error_says_why_where_that_is_known():
    with pytest.raises(WorkerDied, match="ZeroDivisionError"):
        Worker("evaluator", SupervisedProcess).call("1 / 0")
    with pytest.raises(WorkerDied, match="No such file"):
        Worker("evaluator", lambda command: BackgroundProcess(["./no-such-python"])).call("1")


def test_an_interrupt_ends_the_job_under_way_and_every_later_one(worker):
    with pytest.raises(WorkerDied):
        worker.call(WAIT_FOR_EVER, lambda _: worker.interrupt())
    with pytest.raises(WorkerDied):
        worker.call("1")


async def test_a_silent_job_is_given_up():
    with pytest.raises(WorkerDied, match="silent"):
        await AsyncWorker("evaluator", stuck_seconds=0.05).call("signal.pause()")


@pytest.mark.parametrize("has_begun", [False, True])
async def test_cancelling_a_call_ends_its_process_quietly(has_begun, caplog):
    begun = asyncio.Event()
    call = asyncio.create_task(AsyncWorker("evaluator", 60).call(WAIT_FOR_EVER, lambda _: begun.set()))
    await (begun.wait() if has_begun else asyncio.sleep(0))
    call.cancel()
    await asyncio.wait([call])
    assert call.cancelled() and not caplog.text
