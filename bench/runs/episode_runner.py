"""Play one model's episodes in this process, which is the driver or a Dask worker."""

from dataclasses import dataclass
from typing import Protocol

from bench.adapters.base import Endpoint
from bench.adapters.throttle import Pace
from bench.environments.real_tools import RealTools
from bench.episode import play
from bench.errors import FatalError
from bench.records import Episode
from bench.runs.model_client import ModelClient, ReplyAccount
from bench.runs.plan import Job, Plan


@dataclass(frozen=True, slots=True)
class Played:
    episode: Episode
    probes_usd: float = 0.0
    fatal: FatalError | None = None  # why the model can play no more


class RunsEpisodes(Protocol):
    async def play(self, job: Job, account: ReplyAccount) -> Played: ...


class EpisodeRunner:
    def __init__(self, plan: Plan, endpoint: Endpoint, live: RealTools, pace: Pace) -> None:
        options = plan.options
        self._plan = plan
        self._budget = plan.budget(endpoint)
        self._live = live
        self._client = ModelClient(
            endpoint, pace, offline=options.offline, doctor=options.doctor, cache=options.cache
        )

    async def play(self, job: Job, account: ReplyAccount) -> Played:
        strategy, model = self._plan.strategies[job.strategy], self._client.on(account)
        async with self._live.environment(job.case) as environment:
            episode = await play(job.case, strategy, model, self._budget, job.repeat, environment)
        return Played(episode, self._client.take_probe_cost(), self._client.fatal)

    async def aclose(self) -> None:
        await self._client.aclose()
