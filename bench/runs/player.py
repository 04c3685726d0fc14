"""Play one model's episodes in this process: the driver's, or a Dask worker's."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Protocol

from bench.adapters.base import Endpoint, close
from bench.adapters.profiles import build_adapter
from bench.adapters.retry import Retrying
from bench.adapters.throttle import Pace, shared_rates
from bench.doctor.preflight import Checked
from bench.episode import play
from bench.errors import EndpointError, FatalError
from bench.records import Episode, Reply, Request
from bench.runs.cache import key_for
from bench.runs.plan import Job, Plan
from bench.suites.live import LiveTools


class Account(Protocol):
    """What the driver keeps for one episode."""

    async def recall(self, key: str) -> Reply | None:
        """A reply that is already paid for. None allows the request; an error forbids it."""

    async def keep(self, key: str, reply: Reply) -> None: ...


@dataclass(frozen=True, slots=True)
class Played:
    episode: Episode
    probes_usd: float = 0.0
    fatal: FatalError | None = None  # why the model can play no more


class Plays(Protocol):
    async def play(self, job: Job, account: Account) -> Played: ...


class Player:
    """Recall, then checks, then retries: a rerun that is all cached sends nothing at all."""

    def __init__(self, plan: Plan, endpoint: Endpoint, live: LiveTools, pace: Pace) -> None:
        self._plan = plan
        self._endpoint = endpoint
        self._budget = plan.budget(endpoint)
        self._live = live
        self._bare = None if plan.options.offline else build_adapter(endpoint)
        self._retrying = Retrying(self._bare, endpoint, pace) if self._bare else None
        self._checked = None
        if self._retrying and plan.options.doctor:
            self._checked = Checked(self._retrying, endpoint)
        self._under_way: dict[str, asyncio.Event] = {}

    async def play(self, job: Job, account: Account) -> Played:
        strategy, adapter = self._plan.strategies[job.strategy], _OnAccount(self, account)
        episode = await play(job.case, strategy, adapter, self._budget, job.repeat, self._live)
        probes_usd = self._checked.take_bill() if self._checked else 0.0
        return Played(episode, probes_usd, self._retrying.fatal if self._retrying else None)

    async def reply_to(self, request: Request, account: Account) -> Reply:
        key = key_for(self._endpoint, request)
        # When another episode is making the same request, its reply will be in the cache.
        while (reply := await account.recall(key)) is None and key in self._under_way:
            await self._under_way[key].wait()
        if reply:
            return reply
        if self._retrying is None:
            raise EndpointError(
                "this request is not in the reply cache. A new or edited prompt needs the model: "
                "run without --offline."
            )
        if self._plan.options.cache:
            self._under_way[key] = asyncio.Event()
        try:
            reply = await (self._checked or self._retrying).complete(request)
            await account.keep(key, reply)
        finally:
            if ended := self._under_way.pop(key, None):
                ended.set()
        return reply

    async def aclose(self) -> None:
        if self._bare:
            bare, self._bare = self._bare, None
            await close(bare)


class ThisProcess:
    def __init__(self, plan: Plan, live: LiveTools, share: float = 1) -> None:
        """`share` is this process's part of each server's requests per minute."""
        self._plan = plan
        self._live = live
        rates = shared_rates(plan.endpoints)
        self._paces = {e.server: Pace(rates.get(e.server, 0) * share) for e in plan.endpoints}

    def player(self, endpoint: Endpoint) -> contextlib.aclosing[Player]:
        pace = self._paces[endpoint.server]
        return contextlib.aclosing(Player(self._plan, endpoint, self._live, pace))

    def at_once(self, endpoint: Endpoint) -> int:
        return endpoint.concurrency


@dataclass(frozen=True, slots=True)
class _OnAccount:
    player: Player
    account: Account

    async def complete(self, request: Request) -> Reply:
        return await self.player.reply_to(request, self.account)
