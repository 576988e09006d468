"""Measures what a call of `step` costs beyond its step.

python call_overhead.py [cpu|cuda]
"""

import statistics
import sys
import time
from collections.abc import Callable

import lockstep

CALLS = 5000


def microseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e6 * (time.perf_counter() - start) / CALLS


def main() -> None:
    backend = sys.argv[1] if len(sys.argv) > 1 else "cpu"
    sim = lockstep.Simulation("plummer", bodies=16, backend=backend, threads=1, quiet=True)

    def calls(steps: int) -> None:
        for _ in range(CALLS):
            sim.step(steps)

    # The three take turns, so that a change in the machine's load affects them alike.
    rounds = [
        (
            microseconds(lambda: sim.step(CALLS)),
            microseconds(lambda: calls(1)),
            microseconds(lambda: calls(0)),
        )
        for _ in range(21)
    ]
    within, single, empty = map(statistics.median, zip(*rounds, strict=True))
    print(f"a step within a long call  {within:6.2f} µs")
    print(f"step(1)                    {single:6.2f} µs, which is {single - within:.2f} more")
    print(f"step(0)                    {empty:6.2f} µs")


if __name__ == "__main__":
    main()
