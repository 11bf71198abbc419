"""The worker processes of a command. They start only when the command turns out to be long."""

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

type SubmittedCalls[R] = deque[futures.Future[tuple[R, list[Warning | str]]]]

START_DELAY_SECONDS = 1.0  # several times what starting the workers costs
MAX_DEFAULT_JOBS = 8  # each worker holds its own copy of the data


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent  # this runs in a worker
    parent.join()
    os._exit(1)


def _initialize_worker() -> None:
    """Leave SIGINT to the parent, and exit when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Workers inherit this thread's mask, so SIGINT is blocked before their initializer runs."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _call_and_record_warnings[R](call: Callable[[], R]) -> tuple[R, list[Warning | str]]:
    with warnings.catch_warnings(record=True) as records:
        return call(), [record.message for record in records]


class DeferredPool(futures.Executor):
    """An executor whose `map` runs in this process until `delay` seconds have passed."""

    def __init__(self, job_count: int, delay: float) -> None:
        self.job_count = job_count
        self.start_time = time.monotonic() + delay
        self.pool: futures.ProcessPoolExecutor | None = None

    def _start_workers(self) -> futures.ProcessPoolExecutor:
        from multiprocessing import get_context  # a short command does not pay for this import

        context = get_context("spawn")
        self.pool = futures.ProcessPoolExecutor(self.job_count, context, _initialize_worker)
        with _block_interrupts():
            for _ in range(self.job_count):
                self.pool.submit(int)
        return self.pool

    def _submit_calls[R](self, calls: deque[Callable[[], R]], submitted: SubmittedCalls[R]) -> None:
        while calls:
            pool = self.pool or self._start_workers()
            submitted.append(pool.submit(_call_and_record_warnings, calls[0]))
            calls.popleft()

    def _iterate_results[R](
        self, calls: deque[Callable[[], R]], submitted: SubmittedCalls[R]
    ) -> Iterator[R]:
        """If the delay ends during a call in this process, a timer thread submits the others."""
        while len(calls) == 1 or (calls and time.monotonic() < self.start_time):
            call, remaining_delay = calls.popleft(), self.start_time - time.monotonic()
            timer = threading.Timer(remaining_delay, self._submit_calls, (calls, submitted))
            timer.start()
            try:
                result = call()
            finally:
                timer.cancel()
                timer.join()
            yield result
        self._submit_calls(calls, submitted)
        while submitted:
            result, messages = submitted.popleft().result()
            for message in messages:
                warnings.warn(message, stacklevel=2)
            yield result

    def map[R](self, fn: Callable[..., R], *iterables: Iterable[Any], **_: Any) -> Iterator[R]:
        """Return the results in order. A worker's warnings are issued again in this process."""
        calls: deque[Callable[[], R]] = deque(
            partial(fn, *arguments) for arguments in zip(*iterables, strict=True)
        )
        submitted: SubmittedCalls[R] = deque()
        if self.pool:
            self._submit_calls(calls, submitted)
        return self._iterate_results(calls, submitted)


@contextmanager
def open_process_pool(job_count: int | None) -> Iterator[futures.Executor | None]:
    """Yield an executor, or None for one job. By default there is a deferred job for each core."""
    if job_count is None:
        core_count = min(os.process_cpu_count() or 1, MAX_DEFAULT_JOBS)
        executor = DeferredPool(core_count, START_DELAY_SECONDS)
    else:
        executor = DeferredPool(job_count, 0.0)
    try:
        yield executor if executor.job_count > 1 else None
    except BaseException:
        if executor.pool:
            executor.pool.terminate_workers()
        raise
    if executor.pool:
        executor.pool.shutdown()
