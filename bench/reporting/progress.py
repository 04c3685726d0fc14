"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import contextlib
import datetime
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

_LINE_EVERY_S = 30


class _Clock:
    """Time left, from the episodes of this sitting. Those of a resumed run took no time."""

    def __init__(self, time_limit_s: float | None) -> None:
        self._began = time.monotonic()
        self._time_limit_s = time_limit_s
        self._done_before: int | None = None

    def left(self, done: int, total: int) -> str:
        if self._done_before is None:
            self._done_before = done
        if done == self._done_before:
            return "starting"
        elapsed = time.monotonic() - self._began
        seconds = elapsed / (done - self._done_before) * (total - done)
        if self._time_limit_s is not None:
            seconds = min(seconds, max(0, self._time_limit_s - elapsed))
        return f"about {datetime.timedelta(seconds=round(seconds))} left"


@contextlib.contextmanager
def progress_bar(time_limit_s: float | None = None) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    clock = _Clock(time_limit_s)
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("episodes, {task.description}")
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=2)
    task = bar.add_task("starting")
    is_terminal, last_line = console.is_terminal, time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last_line
        left = clock.left(done, total)
        if is_terminal:
            bar.update(task, completed=done, total=total, description=left)
            if left != "starting":  # until then, a download's own bar may need the line
                bar.start()
        elif time.monotonic() - last_line >= _LINE_EVERY_S:
            last_line = time.monotonic()
            console.print(f"{done}/{total} episodes, {left}", highlight=False)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
