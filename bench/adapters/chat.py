"""`openai/`: Chat Completions, on OpenAI or any compatible server."""

import re
from dataclasses import replace

from bench.adapters.base import Endpoint
from bench.adapters.chat_format import read_completion, request_body
from bench.adapters.faults import read_failure
from bench.adapters.sdk import Client
from bench.errors import ParameterError
from bench.records import Reply, Request

_WANTS_REASONING = re.compile(
    r"Missing .?reasoning_content|reasoning_content.{0,60}(?:passed back|missing)"
)


class ChatAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = Client(endpoint)
        # OpenAI's reasoning models refuse the old name; Ollama silently ignores the new one.
        is_openai = (endpoint.base_url or "").startswith("https://api.openai.com/")
        self._cap_name = "max_completion_tokens" if is_openai else "max_tokens"

    async def complete(self, request: Request) -> Reply:
        try:
            return await self._send(request)
        except ParameterError as error:
            if error.parameter != "max_tokens":
                raise
        self._cap_name = "max_completion_tokens"
        return await self._send(request)

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _send(self, request: Request) -> Reply:
        body = request_body(request, self._endpoint, self._cap_name)
        response = await self._client.post("/chat/completions", body)
        remarks: tuple[str, ...] = ()
        if response.status == 400 and _WANTS_REASONING.search(str(response.body)[:2000]):
            # DeepSeek wants reasoning on every assistant turn, and a planted one has none.
            body["messages"] = [
                {"reasoning_content": " ", **message} if message["role"] == "assistant" else message
                for message in body["messages"]
            ]
            remarks = ("placeholder reasoning sent",)
            response = await self._client.post("/chat/completions", body)
        if response.status == 200:
            reply = read_completion(response.body, request, self._endpoint)
        else:
            reply = read_failure(
                response.status, response.body, request, self._endpoint, response.retry_after
            )
        return replace(reply, sent=body, convention=remarks)
