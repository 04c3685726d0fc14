"""The models that help without being tested: the simulated user, the judge and the proposer."""

from dataclasses import dataclass, field, replace
from typing import Literal

from bench.adapters.base import Adapter, Endpoint
from bench.records import Reply, Request
from bench.runs.model_client import ModelClient, ReplyAccount
from bench.strategies.reasoning import without_reasoning

Role = Literal["simulated user", "judge", "proposer"]


@dataclass(slots=True)
class SupportingModel:
    """An adapter for one episode, which keeps its replies and has its own sampling."""

    adapter: Adapter
    endpoint: Endpoint
    repeat: int = 0
    replies: list[Reply] = field(default_factory=list)

    async def complete(self, request: Request) -> Reply:
        request = replace(request, temperature=0.0, max_tokens=self.endpoint.max_tokens)
        reply = await self.adapter.complete(replace(request, repeat=self.repeat))
        self.replies.append(replace(reply, sent={}))  # the transcript holds all that was sent
        return replace(reply, content=without_reasoning(reply.content))


def in_role(client: ModelClient, role: Role, account: ReplyAccount) -> Adapter:
    return client.on(_InRole(account, role))


def key_in_role(role: Role, key: str) -> str:
    """A key names its role, so that an account knows whose cost it is, on a Dask driver too."""
    return f"{role}:{key}"


def role_of(key: str) -> str:
    """Empty for the tested model."""
    return key.rpartition(":")[0]


def label_in_role(endpoint: Endpoint, role: str | None) -> str:
    return f"{endpoint.label} ({role})" if role else endpoint.label


@dataclass(frozen=True, slots=True)
class _InRole:
    account: ReplyAccount
    role: Role

    async def recall(self, key: str) -> Reply | None:
        return await self.account.recall(key_in_role(self.role, key))

    async def keep(self, key: str, reply: Reply) -> None:
        await self.account.keep(key_in_role(self.role, key), reply)
