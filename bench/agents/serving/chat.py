"""The server's side of Chat Completions: read an agent's request, and write it the reply."""

import time
from collections.abc import Iterator
from typing import Any

from bench.adapters.wire import compact, dig, text_of
from bench.records import Json, Reply, Request

# Fields without one of their own in `Request`. The list is closed, since an adapter would take a
# field such as `api_base` for a setting, and send the real key there.
_PASSED_ON = (
    *("tool_choice", "top_p", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("reasoning_effort", "verbosity"),
)
_READ = (
    *("model", "messages", "tools", "response_format", "stop", "temperature", "seed", "n"),
    *("max_tokens", "max_completion_tokens", "parallel_tool_calls", "stream", "stream_options"),
)
# These cannot change a reply, and some differ in every run, which would defeat the reply cache.
_BOOKKEEPING = (
    *("user", "metadata", "store", "service_tier", "safety_identifier"),
    *("prompt_cache_key", "prompt_cache_retention"),
)


class BadRequestError(Exception):
    """The agent sent something that cannot be passed on. It gets the message with HTTP 400."""


def read_request(body: Json) -> tuple[Request, list[str]]:
    """The request, and the names of the fields that it has to go without."""
    if body.get("n") not in (None, 1):
        raise BadRequestError("bench records one reply for each request. Remove `n`.")
    if body.get("functions"):
        raise BadRequestError("bench does not serve the old `functions`. Send them as `tools`.")
    if not (messages := list_of_objects(body, "messages")):
        raise BadRequestError("`messages` is empty.")
    stop = _typed(body, "stop", str, list)
    request = Request(
        list(map(_message, messages)),
        list(map(_tool, list_of_objects(body, "tools"))) or None,
        _response_format(body),
        [stop] if isinstance(stop, str) else stop or None,
        _typed(body, "temperature", int, float),
        _typed(body, "max_completion_tokens", int) or _typed(body, "max_tokens", int),
        _typed(body, "seed", int),
        parallel_tool_calls=_typed(body, "parallel_tool_calls", bool),
        extra={name: body[name] for name in _PASSED_ON if body.get(name) is not None},
    )
    known = (*_PASSED_ON, *_READ, *_BOOKKEEPING)
    return request, sorted(name for name, value in body.items() if value and name not in known)


def list_of_objects(body: Json, name: str) -> list[Json]:
    listed = _typed(body, name, list) or []
    if not all(isinstance(item, dict) for item in listed):
        raise BadRequestError(f"`{name}` should be a list of objects.")
    return listed


def completion(reply: Reply, model: str, number: int) -> Json:
    message: Json = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    if reply.tool_calls:
        message |= {"content": reply.content or None, "tool_calls": list(reply.tool_calls)}
    finish = "length" if reply.truncated else "tool_calls" if reply.tool_calls else "stop"
    sent, received = reply.input_tokens or 0, reply.output_tokens or 0
    return {
        "id": f"chatcmpl-{number}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": None}],
        "usage": {
            "prompt_tokens": sent,
            "completion_tokens": received,
            "total_tokens": sent + received,
            "prompt_tokens_details": {"cached_tokens": reply.cached_tokens or 0},
        },
    }


def events(whole: Json, *, with_usage: bool) -> Iterator[str]:
    """A completion as server-sent events."""
    (choice,) = whole["choices"]
    head = {key: whole[key] for key in ("id", "created", "model")}

    def event(**fields: Any) -> str:
        return f"data: {compact({**head, 'object': 'chat.completion.chunk', **fields})}\n\n"

    def chunk(delta: Json, finish: str | None = None) -> str:
        return event(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    yield chunk({key: value for key, value in choice["message"].items() if key != "tool_calls"})
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        yield chunk({"tool_calls": [{"index": index, **call}]})
    yield chunk({}, choice["finish_reason"])
    if with_usage:
        yield event(choices=[], usage=whole["usage"])
    yield "data: [DONE]\n\n"


def _typed(body: Json, name: str, *types: type) -> Any:
    if (value := body.get(name)) is not None and type(value) not in types:
        raise BadRequestError(f"`{name}` should be of the type {types[-1].__name__}.")
    return value


def _response_format(body: Json) -> Json | None:
    wanted: Json | None = _typed(body, "response_format", dict)
    if wanted and not isinstance(wanted.get("type"), str):
        raise BadRequestError("`response_format` needs a `type`.")
    return None if not wanted or wanted["type"] == "text" else wanted


def _message(given: Json) -> Json:
    """In the plain shape that every adapter reads."""
    role, content = given.get("role"), given.get("content")
    if role not in ("system", "developer", "user", "assistant", "tool"):
        raise BadRequestError(f"a message has the role {compact(role)}, which does not exist.")
    has_media = isinstance(content, list) and any(dig(part, "text") is None for part in content)
    message = {
        "role": "system" if role == "developer" else role,  # few servers know the newer name
        "content": content if has_media and role == "user" else text_of(content),
    }
    if role == "tool":
        return message | {"tool_call_id": text_of(given.get("tool_call_id"))}
    if role == "assistant" and (calls := list_of_objects(given, "tool_calls")):
        message |= {"content": message["content"] or None, "tool_calls": list(map(plain, calls))}
    return message | ({"name": given["name"]} if given.get("name") else {})


def plain(call: Json) -> Json:
    """A tool call with the standard fields alone, each of them text."""
    function = {key: text_of(dig(call, "function", key)) for key in ("name", "arguments")}
    return {"id": text_of(call.get("id")), "type": "function", "function": function}


def _tool(given: Json) -> Json:
    if given.get("type", "function") != "function":
        kind = compact(given["type"])
        raise BadRequestError(f"bench passes on only function tools, and this one is {kind}.")
    if not isinstance(dig(given, "function", "name"), str):
        raise BadRequestError("a tool has no `function.name`.")
    function = {key: value for key, value in given["function"].items() if value is not None}
    function.setdefault("description", "")
    function.setdefault("parameters", {"type": "object", "properties": {}})
    return {"type": "function", "function": function}
