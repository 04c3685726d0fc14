"""Start llama.cpp's server when it is first needed, and talk to it as to any other."""

import asyncio
import functools
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.adapters.base import Adapter, Endpoint
from bench.adapters.chat import ChatAdapter
from bench.adapters.local import trained_format, weights
from bench.adapters.local.process import ServerProcess
from bench.adapters.local.slots import Slots
from bench.adapters.local.smollm3 import ChatTemplate, SmolLM3Adapter
from bench.errors import FatalError, UnsupportedError
from bench.helpers.threads import in_background
from bench.records import Reply, Request

_Connect = Callable[[Endpoint], Adapter]


class LocalAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._scratch = tempfile.TemporaryDirectory(prefix="bench-")
        self._server = ServerProcess(endpoint, Path(self._scratch.name))
        self._slots: Slots | None = None
        self._launching: asyncio.Task[tuple[Endpoint, _Connect]] | None = None

    async def start(self) -> None:
        self._launching = self._launching or asyncio.create_task(in_background(self._launch))
        child, connect = await self._launching
        count, folder = self._endpoint.concurrency, Path(self._scratch.name)
        self._slots = self._slots or Slots(child, count, folder, connect)

    async def complete(self, request: Request) -> Reply:
        if self._endpoint.stream and weights.is_smollm3_checkpoint(self._endpoint.model):
            raise UnsupportedError(
                "bench reads this model's calls from whole replies. Drop --stream."
            )
        await self.start()
        assert self._slots
        if self._server.has_ended:
            raise FatalError("the local model's process ended. Free some memory, then resume.")
        model = self._endpoint.model
        is_strict = request.tools and request.tools[0]["function"].get("strict")
        if is_strict and weights.has_known_tool_format(model):
            raise UnsupportedError("this model's tool format is not constrained. Use `native`.")
        if request.tools and weights.is_smollm2(model):
            reply = await self._slots.complete(trained_format.tools_into_prompt(request))
            return trained_format.calls_from_content(reply)
        reply = await self._slots.complete(request)
        return reply.as_enforced() if request.response_format else reply

    async def aclose(self) -> None:
        if self._slots:
            await self._slots.aclose()
        self._server.stop()
        self._scratch.cleanup()

    def _launch(self) -> tuple[Endpoint, _Connect]:
        model = self._endpoint.model
        if not weights.is_smollm3_checkpoint(model):
            return self._server.start(), ChatAdapter
        thinking = bool(self._endpoint.parameters.get("thinking"))
        template = ChatTemplate(weights.chat_template(model), thinking=thinking)
        return self._server.start(), functools.partial(SmolLM3Adapter, template)
