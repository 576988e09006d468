"""Lets a run save its files before a signal ends the process."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType

# What schedulers, `kill` and a closed terminal send. Python handles Ctrl-C itself.
_ENDING = (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU)


@contextlib.contextmanager
def ending_deferred() -> Iterator[None]:
    """Such a signal stops the steps, and ends the process once the block has ended.

    A handler that the program has set stays. Only the main thread may set handlers.
    """
    received: list[int] = []

    def stop(number: int, _: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    on_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in _ENDING if on_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, stop)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
