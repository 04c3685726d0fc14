"""The one way to ask a model: reply cache, cost limit, checks, rate limit, retries, redaction."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from bench.adapters.base import Adapter, Endpoint, close
from bench.adapters.registry import build_adapter
from bench.adapters.retry import Retrying
from bench.adapters.throttle import Pace
from bench.doctor.preflight import Checked
from bench.errors import EndpointError, FatalError
from bench.records import Reply, Request
from bench.store.reply_cache import key_for


class ReplyAccount(Protocol):
    """Where one episode, or any other piece of work, keeps its replies and counts their cost."""

    async def recall(self, key: str) -> Reply | None:
        """A reply that is already paid for. None allows the request; an error forbids it."""

    async def keep(self, key: str, reply: Reply) -> None: ...


class ModelClient:
    """Recall, then checks, then retries: a rerun that is all cached sends nothing at all."""

    def __init__(
        self,
        endpoint: Endpoint,
        pace: Pace | None = None,
        *,
        offline: bool = False,
        doctor: bool = False,
        cache: bool = False,
    ) -> None:
        """`cache`: the accounts share a reply cache, so two equal requests are sent once."""
        self.endpoint = endpoint
        self._shares_replies = cache
        self._adapter = None if offline else build_adapter(endpoint)
        self._retrying = Retrying(self._adapter, endpoint, pace) if self._adapter else None
        self._checked = Checked(self._retrying, endpoint) if self._retrying and doctor else None
        self._under_way: dict[str, asyncio.Event] = {}

    @property
    def fatal(self) -> FatalError | None:
        """Why no more requests can be sent to this model."""
        return self._retrying.fatal if self._retrying else None

    def take_probe_cost(self) -> float:
        """US dollars spent on checking the endpoint since this was last called."""
        return self._checked.take_bill() if self._checked else 0.0

    def on(self, account: ReplyAccount) -> Adapter:
        """This client, with every request going through `account`."""
        return _OnAccount(self, account)

    async def complete(self, request: Request) -> Reply:
        """A fresh reply, which is kept nowhere."""
        if self._retrying is None:
            raise EndpointError(
                "this request is not in the reply cache. A new or edited prompt needs the model: "
                "run without --offline."
            )
        return await (self._checked or self._retrying).complete(request)

    async def recall_or_complete(self, request: Request, account: ReplyAccount) -> Reply:
        key = key_for(self.endpoint, request)
        # When another episode is making the same request, its reply will be in the cache.
        while (reply := await account.recall(key)) is None and key in self._under_way:
            await self._under_way[key].wait()
        if reply:
            return reply
        if self._shares_replies:
            self._under_way[key] = asyncio.Event()
        try:
            reply = await self.complete(request)
            await account.keep(key, reply)
        finally:
            if ended := self._under_way.pop(key, None):
                ended.set()
        return reply

    async def aclose(self) -> None:
        if self._adapter:
            adapter, self._adapter = self._adapter, None
            await close(adapter)


@dataclass(frozen=True, slots=True)
class _OnAccount:
    client: ModelClient
    account: ReplyAccount

    async def complete(self, request: Request) -> Reply:
        return await self.client.recall_or_complete(request, self.account)
