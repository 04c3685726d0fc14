"""Play one model's episodes in this process, which is the driver or a Dask worker."""

from dataclasses import dataclass, replace
from typing import Protocol

from bench.adapters.base import Endpoint
from bench.agents.playing import AgentPlayer
from bench.agents.pool import AgentPool
from bench.environments.real_tools import RealTools
from bench.environments.simulated_user import SimulatedUser
from bench.episode import play, unscored
from bench.errors import EndpointError, FatalError
from bench.records import Episode
from bench.runs.client_pool import ClientPool
from bench.runs.model_client import ReplyAccount
from bench.runs.plan import Job, Plan
from bench.runs.supporting import SupportingModel, in_role


@dataclass(frozen=True, slots=True)
class Played:
    episode: Episode
    probes_usd: float = 0.0
    fatal: FatalError | None = None  # why the model can play no more
    prompts: str = ""  # the system prompts and tools that an agent sent


class RunsEpisodes(Protocol):
    async def play(self, job: Job, account: ReplyAccount) -> Played: ...


class EpisodeRunner:
    def __init__(
        self,
        plan: Plan,
        endpoint: Endpoint,
        live: RealTools,
        clients: ClientPool,
        agents: AgentPool,
    ) -> None:
        self._plan = plan
        self._endpoint = endpoint
        self._live = live
        self._agents = agents
        self._clients = clients
        self._client = clients.take(endpoint)
        self._user_client = clients.take(plan.user_model) if plan.user_model else None
        self._held = [self._client, *filter(None, [self._user_client])]

    async def play(self, job: Job, account: ReplyAccount) -> Played:
        model, prompts = self._client.on(account), ""
        user_model = self._user_model(job, account)
        user = SimulatedUser(job.case, user_model) if user_model else None
        case, budget = job.case, self._plan.budget(self._endpoint, job.case)
        try:
            async with self._live.environment(case) as environment:
                given = model, budget, job.repeat, environment, user
                if job.strategy in self._plan.agents:
                    episode, prompts = await self._agent(job.strategy).play(case, *given)
                else:
                    episode = await play(case, self._plan.strategies[job.strategy], *given)
        except EndpointError as error:  # its world could not be made
            episode = unscored((), error)
        if user_model:
            episode = replace(episode, user_replies=tuple(user_model.replies))
        return Played(episode, self._client.take_probe_cost(), self._fatal(), prompts)

    async def aclose(self) -> None:
        while self._held:
            await self._clients.give_back(self._held.pop())

    def _agent(self, name: str) -> AgentPlayer:
        timeout_s = self._plan.options.agent_timeout
        return AgentPlayer(self._agents, name, self._endpoint.model, timeout_s)

    def _user_model(self, job: Job, account: ReplyAccount) -> SupportingModel | None:
        client, endpoint = self._user_client, self._plan.user_model
        if not (client and endpoint and job.case.spec.simulated_user):
            return None
        return SupportingModel(in_role(client, "simulated user", account), endpoint, job.repeat)

    def _fatal(self) -> FatalError | None:
        if not self._client.fatal and self._user_client and (fatal := self._user_client.fatal):
            return type(fatal)(f"its simulated user, {self._user_client.endpoint.label}: {fatal}")
        return self._client.fatal
