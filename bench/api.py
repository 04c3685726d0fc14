"""The Python API: thin, over the functions that the command line uses too."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.progress import progress_bar
from bench.runs.options import with_config
from bench.runs.plan import make_plan
from bench.runs.runner import execute, folder_for
from bench.runs.stored import StoredRun

Names = str | Path | Sequence[str | Path] | None

log = logging.getLogger(__name__)


class Run(StoredRun):
    """A stored run. `episodes` and `summary()` are DataFrames."""

    def __repr__(self) -> str:
        return f"<Run {self.path}: {len(self.episodes):,} episodes>"


def run(suite: Names = None, model: Names = None, strategy: Names = None, **options: Any) -> Run:
    """Run suites × models × strategies, as `bench run` does, and return the stored run.

    `options` are the command's, with underscores: `base_url`, `limit`, `out`, `cache=False`...
    Raises `BenchError` for bad input, or when a model had to stop and nothing was scored.
    """
    plan = make_plan(with_config({"suite": suite, "model": model, "strategy": strategy, **options}))
    folder = folder_for(plan)
    with progress_bar() as progress:
        stopped = execute(plan, folder, progress)
    finished = Run(folder)
    for label, error in stopped.items():
        if not (finished.episodes["status"] == "scored").any():
            raise error
        log.warning("%s stopped: %s", label, error)
    if not finished.is_complete:
        log.warning("The run is incomplete. Pass out=%r to resume it.", str(folder))
    return finished


def load(path: str | Path) -> Run:
    """Open a stored run, such as `runs/latest`."""
    return Run(path)
