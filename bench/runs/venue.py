"""Where episodes are played: in this process, or on a Dask cluster."""

import contextlib
import importlib.util
from collections.abc import AsyncIterator
from typing import Protocol

from bench.adapters.base import Endpoint
from bench.errors import InputError
from bench.runs.plan import Plan
from bench.runs.player import Plays, ThisProcess
from bench.suites.live import LiveTools


class Venue(Protocol):
    def player(self, endpoint: Endpoint) -> contextlib.AbstractAsyncContextManager[Plays]: ...

    def at_once(self, endpoint: Endpoint) -> int:
        """How many of the model's episodes to keep under way."""


@contextlib.asynccontextmanager
async def venue_for(plan: Plan) -> AsyncIterator[Venue]:
    """Raises InputError if a tool or a worker is not ready."""
    if not plan.options.scheduler:
        async with LiveTools(plan.cases) as live:
            yield ThisProcess(plan, live)
        return
    if importlib.util.find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. Install "toolcall-bench[dask]".')
    from bench.runs.dask.driver import cluster_for

    async with cluster_for(plan, plan.options.scheduler) as cluster:
        yield cluster
