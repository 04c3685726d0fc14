"""`responses/`: OpenAI's Responses API."""

from dataclasses import replace

from bench.adapters.base import Endpoint
from bench.adapters.faults import read_failure
from bench.adapters.responses_format import read_response, request_body
from bench.adapters.sdk import Client
from bench.adapters.streaming.responses import ResponsesAssembler
from bench.adapters.wire import dig
from bench.records import Reply, Request

_NOT_IN_THE_API = ("seed", "stop")
_EXTRA_NOT_IN_THE_API = ("frequency_penalty", "presence_penalty", "logit_bias")


class ResponsesAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = Client(endpoint)
        self._has_reasoning = True

    async def complete(self, request: Request) -> Reply:
        body = request_body(request, self._endpoint)
        if not self._has_reasoning:
            body.pop("include", None)
        assembler = ResponsesAssembler() if request.stream else None
        response = await self._client.post("/responses", body, assembler)
        if "include" in body and dig(response.body, "error", "param") == "include":
            # A model that does not reason may refuse to be asked for its reasoning.
            self._has_reasoning = False
            return await self.complete(request)
        if response.status == 200:
            reply = read_response(response.body, request, self._endpoint)
        else:
            reply = read_failure(
                response.status, response.body, request, self._endpoint, response.retry_after
            )
        left_out = [name for name in _NOT_IN_THE_API if getattr(request, name) is not None]
        left_out += [name for name in _EXTRA_NOT_IN_THE_API if name in request.extra]
        return replace(response.annotate(reply), sent=body).sent_without(left_out)

    async def aclose(self) -> None:
        await self._client.aclose()
