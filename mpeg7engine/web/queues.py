"""Slow work waits its turn without holding a thread, so that it never keeps others' queries waiting."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

T = TypeVar("T")

# How many of each kind run at once. SPARQL queries take turns on the graph anyway, a decoded picture can take
# a gigabyte, and each encoder fills a core.
AT_ONCE = {"sparql": 1, "picture": 1, "preview": 2, "download": 1}
MOST_WAITING = 40  # of one kind: two for each member of a large team


def queues() -> dict[str, CapacityLimiter]:
    return {kind: CapacityLimiter(count) for kind, count in AT_ONCE.items()}


async def in_turn(request: Request, kind: str, work: Callable[[], T]) -> T:
    limiter: CapacityLimiter = request.app.state.queues[kind]
    if limiter.statistics().tasks_waiting >= MOST_WAITING:
        reason = f"{MOST_WAITING} such requests are waiting already. Try again in a moment."
        raise HTTPException(429, reason, {"Retry-After": "5"})
    return await to_thread.run_sync(work, limiter=limiter)
