"""Slow work takes turns on a few threads, so that the judges' requests always find a free one."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

T = TypeVar("T")

MOST_WAITING = 32


class Turns:
    """At most `at_once` calls run. Others wait for up to `patience` seconds, and are then refused."""

    def __init__(self, at_once: int, patience: float) -> None:
        self._free = asyncio.Semaphore(at_once)
        self._patience = patience
        self._waiting = 0

    async def run(self, work: Callable[[], T]) -> T:
        await self._wait()
        try:
            return await run_in_threadpool(work)
        finally:
            self._free.release()

    async def _wait(self) -> None:
        busy = HTTPException(
            503, "The service is busy with other requests. Try again shortly.", {"Retry-After": "5"}
        )
        if self._waiting >= MOST_WAITING:
            raise busy
        self._waiting += 1
        try:
            async with asyncio.timeout(self._patience):
                await self._free.acquire()
        except TimeoutError:
            raise busy from None
        finally:
            self._waiting -= 1
