"""A bounded queue before a few threads."""

import asyncio
from collections.abc import Callable, Iterable
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

T = TypeVar("T")

RETRY = {"retry-after": "1"}
_CLIENT_LEFT = 499  # never sent, as there is nobody to send it to


class Lane:
    """For one event loop."""

    def __init__(self, threads: int, waiting: int) -> None:
        self._turns = asyncio.Semaphore(threads)
        self._room = threads + waiting

    async def run(self, request: Request, job: Callable[[], T]) -> T:
        return (await self.run_each(request, [job]))[0]

    async def run_each(self, request: Request, jobs: Iterable[Callable[[], T]]) -> list[T]:
        """The jobs take one place, and each waits its turn, so that a batch holds nobody up."""
        if not self._room:
            raise HTTPException(503, "Too many requests are waiting. Try again.", RETRY)
        self._room -= 1
        try:
            results = []
            for job in jobs:
                async with self._turns:
                    if await request.is_disconnected():
                        raise HTTPException(_CLIENT_LEFT, "The client left.")
                    results.append(await run_in_threadpool(job))
            return results
        finally:
            self._room += 1
