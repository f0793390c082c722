"""Array work on several cores. NumPy lets go of the interpreter's lock while it computes."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

MOST_THREADS = 4  # more would wait for the interpreter's lock
ROWS_A_THREAD = 1 << 16  # fewer are done before another thread pays for itself

Share = TypeVar("Share")
Result = TypeVar("Result")


def cores() -> int:
    """Those that this program may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(rows: int) -> int:
    return max(1, min(cores(), MOST_THREADS, rows // ROWS_A_THREAD))


def at_once(work: Callable[[Share], Result], shares: Sequence[Share]) -> list[Result]:
    """A thread for each share."""
    if len(shares) == 1:
        return [work(shares[0])]
    with ThreadPoolExecutor(len(shares)) as pool:
        return list(pool.map(work, shares))
