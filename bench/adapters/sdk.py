"""One POST with the openai SDK's settings and HTTP client, and its body checked by us."""

import asyncio
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai

from bench.adapters.base import Endpoint
from bench.adapters.faults import asked_wait, is_unreachable
from bench.adapters.wire import decode_body, encode_body
from bench.errors import TransientError, UnreachableError
from bench.helpers.text import shorten
from bench.records import Json


class Response:
    def __init__(self, response: httpx2.Response, endpoint: Endpoint) -> None:
        self.status = response.status_code
        self.body = decode_body(endpoint.redact(response.content.decode(errors="replace")))
        self.retry_after = None if self.status == 200 else asked_wait(response.headers)


class Client:
    """URL and headers are worked out once. The SDK's `post` does it each time, at twice the CPU."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # A redirect would take the prompt to a host that the user did not choose.
        self._http = openai.DefaultAioHttpClient(
            follow_redirects=False, timeout=httpx2.Timeout(None, connect=10)
        )
        self._sdk = openai.AsyncOpenAI(
            api_key=endpoint.api_key or "none", base_url=endpoint.base_url, http_client=self._http
        )
        given = {**self._sdk.auth_headers, **self._sdk.default_headers}
        base = httpx2.URL(endpoint.base_url or self._sdk.base_url)
        if base.userinfo:
            given["Authorization"] = aiohttp.encode_basic_auth(base.username, base.password)
        self._base = urlsplit(str(base.copy_with(userinfo=b"")))
        self._headers = httpx2.Headers(
            {
                name: value
                for name, value in given.items()
                if isinstance(value, str) and not name.startswith("X-Stainless")  # telemetry
            }
        )
        self._urls: dict[str, httpx2.URL] = {}

    async def post(self, path: str, body: Json) -> Response:
        """Any HTTP response, whatever its status. `path` may also be a whole URL."""
        url = self._urls.get(path) or self._urls.setdefault(path, self._url_of(path))
        request = httpx2.Request("POST", url, headers=self._headers, content=encode_body(body))
        try:
            # For the whole exchange, so that a reply that trickles in for ever also ends.
            async with asyncio.timeout(self._endpoint.timeout_s):
                return Response(await self._http.send(request), self._endpoint)
        except TimeoutError:
            limit = self._endpoint.timeout_s
            raise TransientError(f"no complete response in {limit:g} s") from None
        except (httpx2.RequestError, aiohttp.ClientError, OSError) as error:
            why = shorten(self._endpoint.redact(str(error) or type(error).__name__))
            if is_unreachable(error):
                raise UnreachableError(why) from None
            raise TransientError(f"no complete response: {why}") from None

    async def aclose(self) -> None:
        await self._sdk.close()

    def _url_of(self, path: str) -> httpx2.URL:
        joined = self._base._replace(path=self._base.path.rstrip("/") + path).geturl()
        return httpx2.URL(joined if path.startswith("/") else path)
