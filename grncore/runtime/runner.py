"""Runs blocks of work on threads or a cluster. Progress and cancelling live here alone."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from grncore.model import InputError
from grncore.model.arrays import Array
from grncore.runtime.blas import single_threaded_blas
from grncore.runtime.cache import POLL_SECONDS, SHARED_CACHE, Cache
from grncore.runtime.kernel import compiling

T = TypeVar("T")
BLOCK_OPERATIONS = 5e8  # a fraction of a second, so that a cancelled run stops promptly
MIN_BLOCKS = 16
LEAST_OPERATIONS = 1e6  # a smaller block would cost more to start than to do
PAIRS_AT_ONCE = 10_000_000  # over the fits that go side by side: about 1 GB
MOST_HELD = 16  # results that wait to be added up


class Cancelled(Exception):
    """The run's `cancel` event was set."""


@dataclass(frozen=True)
class Progress:
    """How far one stage of a run has come. A run has several stages, one after another."""

    stage: str
    done: int
    total: int
    seconds: float = 0.0
    compiling: bool = False

    @property
    def seconds_left(self) -> float | None:
        return self.seconds * (self.total - self.done) / self.done if self.done else None

    @property
    def text(self) -> str:
        return f"{self.stage} (compiling, first run only)" if self.compiling else self.stage


@dataclass(frozen=True)
class Run:
    """How work is carried out. None of it changes a result.

    `progress` is called on the thread that started the work. Setting `cancel` makes that thread
    raise `Cancelled`. With an `executor`, blocks go to it in place of `threads` local threads.
    """

    threads: int | None = None
    executor: Executor | None = None
    progress: Callable[[Progress], None] | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    cache: Cache = SHARED_CACHE
    _latest: deque[Progress] = field(default_factory=lambda: deque(maxlen=1), init=False)

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {self.threads}.")

    def report(self, progress: Progress) -> None:
        """Pass on progress, and stop here if the run was cancelled."""
        if self.cancel.is_set():
            raise Cancelled
        self._latest.append(progress)
        if self.progress is not None:
            self.progress(progress)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """From the cache. While another run is at the same work, this one shows its progress."""

        def follow(other: Run) -> None:
            self.report(other._latest[0] if other._latest else Progress("Starting", 0, 1))

        # On one thread, or BLAS's rounding would depend on who asked first.
        return self.cache.get_or_compute(key, single_threaded_blas()(compute), self, follow)

    def map(
        self, stage: str, task: Callable[[Any, Any], T], shared: Any, items: Sequence[Any]
    ) -> list[T]:
        """`task(shared, item)` for each item, in order. If one fails, the run fails.

        For a cluster, `task` is a module-level function, and `shared` is sent once to each worker.
        """
        started = time.monotonic()
        self.report(Progress(stage, 0, len(items)))
        with ExitStack() as cleanup:
            cleanup.enter_context(single_threaded_blas())
            executor = self.executor
            if executor is None:
                executor = ThreadPoolExecutor(self.threads or _threads_for(len(items)))
                cleanup.callback(executor.shutdown, wait=False, cancel_futures=True)
            if hasattr(executor, "share"):
                shared = executor.share(shared)
            futures = [executor.submit(task, shared, item) for item in items]
            cleanup.callback(lambda: [future.cancel() for future in futures])
            pending = set(futures)
            while pending:
                finished, pending = wait(pending, POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                done, seconds = len(futures) - len(pending), time.monotonic() - started
                self.report(Progress(stage, done, len(futures), seconds, compiling()))
            return [future.result() for future in futures]

    def map_targets(
        self,
        stage: str,
        task: Callable[[Any, Array], Any],
        shared: Any,
        targets: int | Array,
        *,
        operations: float,
    ) -> Any:
        """`task(shared, block)` over blocks of target indices, joined along the first axis.

        The task returns an array, or a tuple of arrays. `operations` is a rough count for one
        target. It alone sizes the blocks, so they are the same on every machine.
        """
        indices = np.arange(targets) if isinstance(targets, int) else targets
        work = len(indices) * operations
        count = int(max(min(MIN_BLOCKS, work / LEAST_OPERATIONS), work / BLOCK_OPERATIONS))
        blocks = np.array_split(indices, max(1, min(count, len(indices))))
        results = self.map(stage, task, shared, blocks)
        if isinstance(results[0], tuple):
            return tuple(np.concatenate(parts) for parts in zip(*results, strict=True))
        return np.concatenate(results)

    def map_fits(
        self, stage: str, fit: Callable[[Any, "Run"], T], items: Sequence[Any], *, pairs: int
    ) -> list[T]:
        """`fit(item, run)` for each item, where one fit makes networks of so many `pairs`.

        Much of a fit is work for one thread, so fits go side by side as far as memory allows.
        """
        at_once = min(self.threads or _threads_for(0), max(1, PAIRS_AT_ONCE // pairs))
        each = self.threads and self.threads // at_once
        inner = replace(self, threads=each, progress=None, cancel=threading.Event())
        try:
            local = replace(self, threads=at_once, executor=None)
            return local.map(stage, lambda run, item: fit(item, run), inner, items)
        finally:
            inner.cancel.set()

    def each(
        self, stage: str, task: Callable[[Any, Any], T], shared: Any, items: Sequence[Any]
    ) -> Iterator[T]:
        """As `map`, but only a few items' results are held at a time."""
        threads = self.threads or _threads_for(0)
        at_once = MOST_HELD if self.executor else min(MOST_HELD, 2 * threads)
        rounds = Rounds(self, stage)
        for start in rounds.over(range(0, len(items), at_once)):
            yield from rounds.run.map(stage, task, shared, items[start : start + at_once])

    def add_up(
        self,
        stage: str,
        task: Callable[[Any, Any], Sequence[Array]],
        shared: Any,
        items: Sequence[Any],
    ) -> list[Array]:
        """The sums, in float64 and in order, of the arrays that `task(shared, item)` returns."""
        sums = list[Array]()
        for arrays in self.each(stage, task, shared, items):
            sums = sums or [np.zeros(array.shape) for array in arrays]
            for total, array in zip(sums, arrays, strict=True):
                total += array
        return sums


def in_round(stage: str, done: int, rounds: int) -> str:
    """The name of a stage that is gone through several times."""
    return f"{stage}, round {done + 1} of {rounds}" if rounds > 1 else stage


def _threads_for(tasks: int) -> int:
    """A thread for each core. One task over shares them, rather than run alone at the end."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return tasks if tasks == cores + 1 else cores


class Rounds:
    """One progress bar over many fits. Give the fits `run`, whose own stages it stands in for."""

    def __init__(self, run: Run | None, stage: str) -> None:
        self._outer, self._stage = run or Run(), stage
        self._started, self._done, self._total = time.monotonic(), 0, 1
        self._seconds = 0.0
        self.run = replace(self._outer, progress=lambda inner: self._report(inner.compiling))

    def over(self, items: Sequence[T]) -> Iterator[T]:
        self._total = len(items)
        for self._done, item in enumerate(items):
            self._seconds = time.monotonic() - self._started
            self._report()
            yield item
        self._done = self._total
        self._report()

    def _report(self, compiling: bool = False) -> None:
        self._outer.report(Progress(self._stage, self._done, self._total, self._seconds, compiling))
