"""See what litellm really sends and receives, and stop a request before it is paid for."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from bench.adapters.base import Endpoint
from bench.adapters.faults import asked_wait
from bench.adapters.wire import decode_body, dig
from bench.records import Json

_NOT_IN_THE_BODY = ("extra_body", "extra_headers", "extra_query", "timeout")

current: ContextVar["Tap"] = ContextVar("tap")


class Held(BaseException):
    """The request was not sent. litellm swallows any `Exception` that its logger raises."""


class Tap:
    """One exchange. `may_send` is asked about the body just before it goes."""

    def __init__(self, endpoint: Endpoint, may_send: Callable[[Json], bool]) -> None:
        self.sent: Json | None = None
        self.status: int | None = None
        self.body: Any = None
        self.retry_after: float | None = None
        self._endpoint = endpoint
        self._may_send = may_send

    def log(self, record: Json) -> None:
        """litellm's `logger_fn`. The record holds the key, so only the bodies are taken."""
        event = record.get("log_event_type")
        if event == "pre_api_call":
            body = self.copy(dig(record, "additional_args", "complete_input_dict"))
            if isinstance(body, dict) and body:
                own = {key: value for key, value in body.items() if key not in _NOT_IN_THE_BODY}
                self.sent = own | (body.get("extra_body") or {})
                if not self._may_send(self.sent):
                    raise Held
        elif event == "post_api_call" and self.status is None:
            body = self.copy(record.get("original_response"))
            if isinstance(body, dict):  # some routes log an exception's text here too
                self.status, self.body = 200, body

    def receive(self, response: Any) -> None:
        """An httpx response that has been read."""
        self.status = response.status_code
        self.body = self.copy(response.text)
        self.retry_after = asked_wait(response.headers)

    def copy(self, value: Any) -> Any:
        """A value or JSON text as plain JSON with no key in it."""
        text = value if isinstance(value, str) else json.dumps(value, default=str)
        return decode_body(self._endpoint.redact(text))


async def on_response(response: Any) -> None:
    """An httpx hook. It sees the bodies on which litellm fails before it logs them."""
    await response.aread()
    tap = current.get()
    tap.receive(response)
    if tap.status == 200 and (filled := _filled_in(tap.body)) != tap.body:
        response._content = json.dumps(filled).encode()  # httpx has no public way to do this


def _filled_in(body: Any) -> Any:
    """With the bookkeeping that gateways leave out, without which litellm discards a reply."""
    if dig(body, "candidates") or dig(body, "promptFeedback"):
        return {"usageMetadata": {}} | body
    if isinstance(blocks := dig(body, "content"), list):
        content = [{"id": ""} | b if dig(b, "type") == "tool_use" else b for b in blocks]
        return {"usage": {}, "stop_reason": "end_turn", "model": ""} | body | {"content": content}
    return body
