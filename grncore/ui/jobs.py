"""Work in the background. A job outlives a rerun or a page change, but not its session."""

import threading
import time
import weakref
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, TypeVar

from grncore.runtime import Cancelled, Progress, Run

T = TypeVar("T")
_EVERY_JOB: "weakref.WeakSet[Job]" = weakref.WeakSet()


class Job(Generic[T]):
    """`work(run)` on a thread of its own, once `delay` seconds have passed and `turn` is free."""

    def __init__(
        self, key: Hashable, work: Callable[[Run], T], turn: threading.Lock, delay: float
    ) -> None:
        self.key, self.work, self.delay = key, work, delay
        self.result: T | None = None
        self.error: Exception | None = None
        self.progress: Progress | None = None
        self.started = time.monotonic()
        self._cancel = threading.Event()
        self._ended = threading.Event()
        _EVERY_JOB.add(self)
        threading.Thread(target=self._carry_out, args=(work, turn), daemon=True).start()

    @property
    def cancelled(self) -> bool:
        return self._cancel.is_set()

    @property
    def running(self) -> bool:
        return not (self._ended.is_set() or self.cancelled)

    def cancel(self) -> None:
        if self.running:
            self._cancel.set()

    def wait(self, seconds: float) -> bool:
        """Whether the job's thread ended within this time."""
        return self._ended.wait(seconds)

    def _carry_out(self, work: Callable[[Run], T], turn: threading.Lock) -> None:
        try:
            self._cancel.wait(self.delay)
            while not self.cancelled:
                if turn.acquire(timeout=0.02):
                    try:
                        self.result = work(Run(progress=self._note, cancel=self._cancel))
                    finally:
                        turn.release()
                    break
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        finally:
            self._ended.set()

    def _note(self, progress: Progress) -> None:
        self.progress = progress


class Jobs:
    """A session's jobs by name. Under each name one job runs at a time: the newest.

    `experiments` are those jobs whose results a reload should find again.
    """

    def __init__(self, earlier: Mapping[str, Job] | None = None) -> None:
        finished = {
            name: job for name, job in {**(earlier or {})}.items() if job.result is not None
        }
        self._jobs: dict[str, Job] = finished
        self.experiments = dict(finished)
        self._turns: dict[str, threading.Lock] = {}
        weakref.finalize(self, _cancel_all, self._jobs)

    def request(
        self, name: str, key: Hashable, work: Callable[[Run], T], *, delay: float = 0
    ) -> Job[T]:
        """The job for `key`, which stands for all that `work` depends on. It replaces an older one.

        `work` runs outside the page, so it closes over values and calls nothing of Streamlit's.
        """
        job = self._jobs.get(name)
        if job is None or job.key != key:
            self.forget(name)
            turn = self._turns.setdefault(name, threading.Lock())
            job = self._jobs[name] = Job(key, work, turn, delay)
            if name.startswith("experiment"):
                self.experiments[name] = job
        return job

    def restart(self, name: str) -> None:
        if (job := self._jobs.get(name)) is not None:
            self.forget(name)
            self.request(name, job.key, job.work)

    def get(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def forget(self, name: str) -> None:
        self.experiments.pop(name, None)
        if (job := self._jobs.pop(name, None)) is not None:
            job.cancel()

    def forget_all(self, *, but: str | None = None) -> None:
        for name in self._jobs.keys() - {but}:
            self.forget(name)


def _cancel_all(jobs: dict[str, Job]) -> None:
    for job in jobs.values():
        job.cancel()


def cancel_every_job() -> None:
    for job in list(_EVERY_JOB):
        job.cancel()
