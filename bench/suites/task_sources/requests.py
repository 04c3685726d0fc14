"""Read a logged request and its response, of Chat Completions, Responses or Anthropic's API."""

from dataclasses import dataclass
from typing import Any

from bench.helpers.exact_json import decoded
from bench.records import Json

_REQUEST_KEYS = ("request", "request_body", "body", "params")
_RESPONSE_KEYS = ("response", "response_body")
_CUT_OFF = ("length", "max_tokens", "content_filter", "incomplete", "failed")


@dataclass(frozen=True, slots=True)
class LoggedRequest:
    messages: list[Any]  # the system prompt, what was sent, and then the reply
    tools: Any = None
    id: Any = None  # of the response
    previous_id: Any = None  # of a response whose messages the provider kept
    is_cut_off: bool = False
    prompts: int = 0  # how many of the messages came from `system` or `instructions`


def find(record: Json) -> LoggedRequest | None:
    """None unless the record holds a request's `messages`, or its `input` beside a response."""
    request = _inner(record, _REQUEST_KEYS)
    request = request if request.keys() & {"messages", "input"} else record
    response = _inner(record, _RESPONSE_KEYS)
    response = _inner(response, ("body",)) or response  # as a batch's results are wrapped
    if not response and "choices" in record:
        response = record
    if isinstance(decoded(request.get("messages")), list):
        return paired(request, response)
    # A data set may have columns of these names too, but without a response's typed items.
    match (response or record).get("output"):
        case [{"type": str(kind)}, *_] if "input" in request and kind != "function":
            return paired(request, response or record)
    return None


def paired(request: Json, response: Any) -> LoggedRequest:
    sent = decoded(request["messages"]) if "messages" in request else request.get("input")
    sent = sent if isinstance(sent, list) else [{"role": "user", "content": sent}]
    prompts = filter(None, (request.get("system"), request.get("instructions")))
    opening = [{"role": "system", "content": prompt} for prompt in prompts]
    reply, ending = _reply(response)
    return LoggedRequest(
        [*opening, *sent, *reply],
        request.get("tools") or request.get("functions"),
        response.get("id") if isinstance(response, dict) else None,
        request.get("previous_response_id"),
        is_cut_off=ending in _CUT_OFF,
        prompts=len(opening),
    )


def _inner(record: Json, keys: tuple[str, ...]) -> Json:
    held = (decoded(record.get(key)) for key in keys)
    return next((one for one in held if isinstance(one, dict)), {})


def _reply(response: Any) -> tuple[list[Any], Any]:
    """Its messages, and the provider's word for how it ended."""
    match response:
        case {"choices": [{"message": dict(message), **choice}, *_]}:
            return [{"role": "assistant"} | message], choice.get("finish_reason")
        case {"output": list(items)}:
            return items, response.get("status")
        case {"role": _} | {"type": "function_call"} | {"content": _} | {"tool_calls": _}:
            return [{"role": "assistant"} | response], response.get("stop_reason")
        case [{"role": _} | {"type": "message" | "function_call" | "reasoning"}, *_]:
            return response, None
        case list() | str() if response:
            return [{"role": "assistant", "content": response}], None
    return [], None
