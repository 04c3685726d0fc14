"""Hold back the garbage collector, which would scan a large job's objects again and again."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collecting_every(objects: int) -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(objects)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and no garbage."""
    with collecting_every(0):
        yield
