"""What Ctrl-C does: end the process at once, except while an output is being written."""

import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_STOPS = ("SIGINT", "SIGTERM", "SIGHUP")


@contextmanager
def handling(handler: Any, *signals: signal.Signals) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def interruptible() -> AbstractContextManager[None]:
    """As an exception, a stop lets an unfinished file be removed. `nohup` is still obeyed."""
    stops = [number for number in signal.Signals if number.name in _STOPS]
    heeded = [number for number in stops if signal.getsignal(number) != signal.SIG_IGN]
    return handling(signal.default_int_handler, *heeded)
