"""One POST through the openai SDK, with its retries off and its body checked by us."""

import asyncio

import httpx2
import openai

from bench.adapters.base import Endpoint
from bench.adapters.faults import asked_wait, is_unreachable
from bench.adapters.wire import decode_body, sendable
from bench.errors import TransientError, UnreachableError
from bench.records import Json
from bench.text import shorten


class Response:
    def __init__(self, response: httpx2.Response, endpoint: Endpoint) -> None:
        self.status = response.status_code
        self.body = decode_body(endpoint.redact(response.text))
        self.retry_after = None if self.status == 200 else asked_wait(response.headers)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._sdk = openai.AsyncOpenAI(
            api_key=endpoint.api_key or "none",
            base_url=endpoint.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=10),
            # A redirect would take the prompt to a host that the user did not choose.
            http_client=openai.DefaultAioHttpClient(follow_redirects=False),
        )

    async def post(self, path: str, body: Json) -> Response:
        """Any HTTP response, whatever its status. `post` is the SDK's fastest route."""
        try:
            # For the whole exchange. The SDK's own limit starts again with every byte.
            async with asyncio.timeout(self._endpoint.timeout_s):
                response = await self._sdk.post(path, body=sendable(body), cast_to=httpx2.Response)
        except TimeoutError:
            raise TransientError(
                f"no complete response in {self._endpoint.timeout_s:g} s"
            ) from None
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            why = shorten(self._endpoint.redact(str(cause) or type(cause).__name__))
            if is_unreachable(error):
                raise UnreachableError(why) from None
            raise TransientError(f"no complete response: {why}") from None
        return Response(response, self._endpoint)

    async def aclose(self) -> None:
        await self._sdk.close()
