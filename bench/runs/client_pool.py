"""One client for each model, however many roles it has, so that an embedded one loads once."""

from collections import Counter
from collections.abc import Callable

from bench.adapters.base import Endpoint
from bench.helpers.text import digest
from bench.runs.model_client import ModelClient


class ClientPool:
    def __init__(self, make: Callable[[Endpoint], ModelClient]) -> None:
        self._make = make
        self._clients: dict[str, ModelClient] = {}
        self._holders: Counter[str] = Counter()

    def take(self, endpoint: Endpoint) -> ModelClient:
        name = _name(endpoint)
        if not self._holders[name]:
            self._clients[name] = self._make(endpoint)
        self._holders[name] += 1
        return self._clients[name]

    async def give_back(self, client: ModelClient) -> None:
        """The last holder closes it."""
        name = _name(client.endpoint)
        self._holders[name] -= 1
        if not self._holders[name]:
            await self._clients.pop(name).aclose()


def _name(endpoint: Endpoint) -> str:
    if endpoint.traits.embedded:  # two profiles may name the same weights
        return digest([endpoint.adapter, endpoint.model, endpoint.parameters])
    return endpoint.label
