"""Cross between blocking and async code without losing Ctrl-C."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run on a loop in another thread, so that it also works under Jupyter's own loop.

    Ctrl-C cancels the work, lets it clean up, and is then raised again.
    """
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def drive() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    finished = _in_daemon_thread(drive)
    try:
        while not concurrent.futures.wait([finished], timeout=0.5).done:
            pass  # an endless wait cannot be interrupted on Windows
    except KeyboardInterrupt:
        if not loop.is_closed():
            loop.call_soon_threadsafe(task.cancel)
        concurrent.futures.wait([finished], timeout=10)
        raise
    return finished.result()


async def in_background(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but a long download does not hold up the program's exit."""
    return await asyncio.wrap_future(_in_daemon_thread(work))


def _in_daemon_thread(work: Callable[[], T]) -> "concurrent.futures.Future[T]":
    future: concurrent.futures.Future[T] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
