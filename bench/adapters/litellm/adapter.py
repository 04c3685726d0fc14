"""One request through litellm."""

import asyncio
import copy
from dataclasses import replace
from typing import Any

from bench.adapters.base import Endpoint
from bench.adapters.chat_format import request_body
from bench.adapters.litellm import library, reading, rewrites
from bench.adapters.litellm.tap import Held, Tap, current, on_response
from bench.adapters.wire import sendable
from bench.errors import EndpointError
from bench.helpers.threads import in_background
from bench.records import Json, Reply, Request

# These take an HTTP client from us. Most other routes want an SDK's client in its place.
_TAKES_OUR_CLIENT = ("anthropic", "gemini", "ollama", "ollama_chat")
_THINKING_PARAMETERS = ("thinking", "reasoning_effort")


class LitellmAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._starting = asyncio.Lock()
        self._provider = ""
        self._connection: Json = {}
        self._http: Any = None

    async def start(self) -> None:
        """Not in the constructor, so that a run that is all cached never imports litellm."""
        async with self._starting:
            if self._connection:
                return
            await in_background(library.load)
            self._provider = library.provider_of(self._endpoint)
            self._connection = library.connection(self._endpoint, self._provider)
            if self._provider in _TAKES_OUR_CLIENT:
                from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

                # A redirect would take the key's header to a host that the user did not choose.
                hooks = {"response": [on_response]}
                self._http = AsyncHTTPHandler(event_hooks=hooks, follow_redirects=False)
                # Around a client that is not its own, the handler does not retry.
                self._connection["client"] = AsyncHTTPHandler(client=self._http.client)

    async def complete(self, request: Request) -> Reply:
        await self.start()
        arguments = sendable(request_body(request, self._endpoint))
        if reply := await self._send(request, arguments):
            return reply
        # Anthropic would refuse the request, or switch thinking off without a word.
        plain = {key: value for key, value in arguments.items() if key not in _THINKING_PARAMETERS}
        if reply := await self._send(request, plain):
            return reply.sent_without(["thinking"])
        raise EndpointError("this model must think, and a planted call has no thinking block")

    async def aclose(self) -> None:
        if self._http:
            await self._http.close()

    async def _send(self, request: Request, arguments: Json) -> Reply | None:
        """None if the request was held back, since it cannot go with thinking on."""

        def may_send(sent: Json) -> bool:
            try:
                rewrites.remarks_on(request, sent, self._provider)
            except EndpointError:
                return False
            return not rewrites.lacks_thinking(request, sent)

        tap = Tap(self._endpoint, may_send)
        current.set(tap)
        litellm = library.load()
        litellm.add_function_to_prompt = False  # `ollama/` leaves it on for every provider
        ours = {"timeout": self._endpoint.timeout_s, "max_retries": 0, "logger_fn": tap.log}
        reply, failure = None, None
        try:
            # litellm edits schemas in place, and these are the suite's own.
            result = await litellm.acompletion(**self._connection | copy.deepcopy(arguments) | ours)
        except Held:
            pass
        except Exception as error:
            failure = error  # read outside this block, so that our errors do not chain its text
        else:
            reply = reading.read_result(result, tap, request, self._endpoint)
        if failure:
            reply = reading.read_error(failure, tap, request, self._endpoint)
        if tap.sent is None:
            return reply and reply.noting("request not seen")
        remarks = rewrites.remarks_on(request, tap.sent, self._provider)
        dropped = rewrites.dropped_parameters(request, tap.sent)
        return reply and replace(reply, sent=tap.sent).noting(*remarks).sent_without(dropped)
