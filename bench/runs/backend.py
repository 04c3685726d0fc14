"""Where episodes are played: in this process, or on a Dask cluster."""

import contextlib
import importlib.util
from collections.abc import AsyncIterator
from typing import Protocol

from bench.adapters.base import Endpoint
from bench.adapters.throttle import Pace, shared_rates
from bench.agents.pool import AgentPool
from bench.environments.real_tools import RealTools
from bench.errors import InputError
from bench.runs.client_pool import ClientPool
from bench.runs.episode_runner import EpisodeRunner, RunsEpisodes
from bench.runs.model_client import ModelClient
from bench.runs.plan import Plan


class Backend(Protocol):
    def episode_runner(
        self, endpoint: Endpoint
    ) -> contextlib.AbstractAsyncContextManager[RunsEpisodes]: ...

    def at_once(self, endpoint: Endpoint) -> int:
        """How many of the model's episodes to keep under way."""


class ThisProcess:
    def __init__(self, plan: Plan, live: RealTools, agents: AgentPool, share: float = 1) -> None:
        """`share` is this process's part of each server's requests per minute."""
        self._plan = plan
        self._live = live
        self._agents = agents
        rates = shared_rates(plan.every_endpoint)
        self._paces = {e.server: Pace(rates.get(e.server, 0) * share) for e in plan.every_endpoint}
        self._clients = ClientPool(self._client)

    def episode_runner(self, endpoint: Endpoint) -> contextlib.aclosing[EpisodeRunner]:
        runner = EpisodeRunner(self._plan, endpoint, self._live, self._clients, self._agents)
        return contextlib.aclosing(runner)

    def at_once(self, endpoint: Endpoint) -> int:
        return endpoint.concurrency

    def _client(self, endpoint: Endpoint) -> ModelClient:
        options, pace = self._plan.options, self._paces[endpoint.server]
        return ModelClient(
            endpoint, pace, offline=options.offline, doctor=options.doctor, cache=options.cache
        )


@contextlib.asynccontextmanager
async def backend_for(plan: Plan) -> AsyncIterator[Backend]:
    """Raises InputError if a tool, an agent or a worker is not ready."""
    if not plan.options.scheduler:
        async with (
            RealTools(plan.cases) as live,
            AgentPool(plan.agents, plan.every_endpoint) as agents,
        ):
            yield ThisProcess(plan, live, agents)
        return
    if importlib.util.find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. Install "toolcall-bench[dask]".')
    from bench.runs.dask.driver import cluster_for

    async with cluster_for(plan, plan.options.scheduler) as cluster:
        yield cluster
