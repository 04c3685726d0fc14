"""The time limit of an agent's own code. Waits for the model or a tool do not count."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator


class AgentClock:
    def __init__(self, limit_s: float, on_timeout: Callable[[], None]) -> None:
        self._limit_s = limit_s
        self._on_timeout = on_timeout
        self._left_s = limit_s
        self._waits = 1  # it stands still until `running`
        self._timer: asyncio.TimerHandle | None = None

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """With the whole limit ahead."""
        self._left_s = self._limit_s
        self._count(-1)
        try:
            yield
        finally:
            self._count(1)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, waits: int) -> None:
        loop = asyncio.get_running_loop()
        self._waits += waits
        if self._timer:
            self._left_s = self._timer.when() - loop.time()
            self._timer.cancel()
        self._timer = None if self._waits else loop.call_later(self._left_s, self._on_timeout)
