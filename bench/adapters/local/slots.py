"""Send each request to the slot that has read most of it, and read each system prompt only once.

Copying a slot's state through a file takes a fraction of a second. Reading a thousand tokens
again takes half a minute on two cores.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench.adapters.base import Adapter, Endpoint, close
from bench.adapters.sdk import Client
from bench.errors import EndpointError
from bench.helpers.text import digest
from bench.records import Json, Reply, Request

_SAVED_PROMPTS = 4  # each takes as much disk as its tokens take memory: 0.2 GB for a thousand


@dataclass(eq=False, slots=True)
class _Slot:
    number: int
    chat: Adapter
    prompt: str = ""
    messages: list[Json] = field(default_factory=list)

    def overlap(self, prompt: str, messages: list[Json]) -> tuple[bool, int, bool]:
        same = [one == other for one, other in zip(self.messages, messages, strict=False)]
        return self.prompt == prompt, [*same, False].index(False), not self.prompt


class Slots:
    def __init__(
        self, server: Endpoint, count: int, folder: Path, connect: Callable[[Endpoint], Adapter]
    ) -> None:
        self._all = [
            _Slot(n, connect(replace(server, parameters=server.parameters | {"id_slot": n})))
            for n in range(count)
        ]
        self._free = list(self._all)
        self._has_free = asyncio.Semaphore(count)
        self._client = Client(server)
        self._url = f"{(server.base_url or '').removesuffix('/v1')}/slots"
        self._folder = folder
        self._saved: list[str] = []
        self._reading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def complete(self, request: Request) -> Reply:
        system = [message for message in request.messages[:1] if message["role"] == "system"]
        prompt = digest([system, request.tools])
        async with self._has_free:
            slot = max(self._free, key=lambda slot: slot.overlap(prompt, request.messages))
            self._free.remove(slot)
            try:
                if slot.prompt != prompt:
                    with contextlib.suppress(EndpointError):  # the real request will meet it too
                        await self._load(prompt, slot, request)
                slot.prompt, slot.messages = prompt, request.messages
                return await slot.chat.complete(request)
            finally:
                self._free.append(slot)

    async def aclose(self) -> None:
        await self._client.aclose()
        for slot in self._all:
            await close(slot.chat)

    async def _load(self, prompt: str, slot: _Slot, request: Request) -> None:
        action, file = f"{self._url}/{slot.number}?action=", {"filename": prompt}
        async with self._reading[prompt]:
            if prompt in self._saved:
                await self._client.post(f"{action}restore", file)
                return
            await slot.chat.complete(Request(request.messages, request.tools, max_tokens=1))
            await self._client.post(f"{action}save", file)
            self._saved.append(prompt)
            if len(self._saved) > _SAVED_PROMPTS:
                (self._folder / self._saved.pop(0)).unlink(missing_ok=True)
