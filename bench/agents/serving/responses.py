"""The server's side of the Responses API, by way of the Chat Completions shapes of our records."""

import time
from collections.abc import Iterator
from typing import Any

from bench.adapters.wire import compact, dig
from bench.agents.serving.chat import BadRequestError, list_of_objects
from bench.records import Json, Reply

_TRANSLATED = (
    *("input", "instructions", "tools", "tool_choice", "text", "reasoning", "max_output_tokens"),
    *("previous_response_id", "include", "truncation"),
)


class ResponseStore:
    """One episode's responses, since a request may refer to them instead of repeating them."""

    def __init__(self) -> None:
        self._conversations: dict[str, list[Json]] = {}
        self._items: dict[str, Json] = {}

    def input_of(self, body: Json) -> list[Json]:
        """Every item that the model is to see."""
        if body.get("conversation") or body.get("prompt"):
            raise BadRequestError(
                "bench cannot read a `conversation` or a `prompt` that is stored at OpenAI. "
                "Send the text itself, or use `previous_response_id`."
            )
        previous = body.get("previous_response_id")
        earlier = _stored(self._conversations, previous) if previous else []
        if isinstance(body.get("input"), str):
            return [*earlier, {"role": "user", "content": body["input"]}]
        return earlier + [
            _stored(self._items, item.get("id")) if item.get("type") == "item_reference" else item
            for item in list_of_objects(body, "input")
        ]

    def keep(self, items: list[Json], response: Json) -> None:
        self._conversations[response["id"]] = items + response["output"]
        self._items |= {item["id"]: item for item in response["output"]}


def as_chat(body: Json, items: list[Json]) -> Json:
    """The Chat Completions request that says the same."""
    system = [{"role": "system", "content": said} for said in [body.get("instructions")] if said]
    choice, wanted = body.get("tool_choice"), dig(body, "text", "format")
    if dig(choice, "type") == "function":
        choice = _nested(body["tool_choice"], "function")
    elif isinstance(choice, dict):
        raise BadRequestError("bench passes on only a `tool_choice` of a word or of one function.")
    if dig(wanted, "type") == "json_schema":
        wanted = _nested(wanted, "json_schema")
    return {name: value for name, value in body.items() if name not in _TRANSLATED} | {
        "messages": system + _messages(items),
        "tools": [_nested(tool, "function") for tool in list_of_objects(body, "tools")],
        "tool_choice": choice,
        "response_format": wanted,
        "max_tokens": body.get("max_output_tokens"),
        "reasoning_effort": dig(body, "reasoning", "effort"),
        "verbosity": dig(body, "text", "verbosity"),
    }


def response(reply: Reply, model: str, number: int, asked: Json) -> Json:
    parts: list[Json] = []
    if reply.content or not (reply.tool_calls or reply.refusal):
        parts.append({"type": "output_text", "text": reply.content, "annotations": []})
    if reply.refusal:
        parts.append({"type": "refusal", "refusal": reply.refusal})
    message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": parts}
    calls = [
        {"type": "function_call", "id": f"fc_{number}_{n}", "call_id": c["id"], **c["function"]}
        for n, c in enumerate(reply.tool_calls)
    ]
    sent, received = reply.input_tokens or 0, reply.output_tokens or 0
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "incomplete" if reply.truncated else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.truncated else None,
        "error": None,
        "output": [item | {"status": "completed"} for item in [message] * bool(parts) + calls],
        "tools": asked.get("tools") or [],
        "tool_choice": asked.get("tool_choice") or "auto",
        "parallel_tool_calls": asked.get("parallel_tool_calls") is not False,
        "usage": {
            "input_tokens": sent,
            "output_tokens": received,
            "total_tokens": sent + received,
            "input_tokens_details": {
                "cached_tokens": reply.cached_tokens or 0,
                "cache_write_tokens": reply.cache_write_tokens or 0,
            },
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def events(whole: Json) -> Iterator[str]:
    """A response as server-sent events."""
    for number, (name, fields) in enumerate(_events(whole)):
        data = {"type": f"response.{name}", "sequence_number": number, **fields}
        yield f"event: response.{name}\ndata: {compact(data)}\n\n"


def _events(whole: Json) -> Iterator[tuple[str, Json]]:
    begun: Json = {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None}
    yield "created", {"response": whole | begun}
    yield "in_progress", {"response": whole | begun}
    for index, item in enumerate(whole["output"]):
        empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
        started = item | empty | {"status": "in_progress"}
        yield "output_item.added", {"output_index": index, "item": started}
        for name, fields in _item_events(item):
            yield name, {"output_index": index, "item_id": item["id"], **fields}
        yield "output_item.done", {"output_index": index, "item": item}
    yield whole["status"], {"response": whole}


def _item_events(item: Json) -> Iterator[tuple[str, Json]]:
    if item["type"] == "function_call":
        yield "function_call_arguments.delta", {"delta": item["arguments"]}
        yield "function_call_arguments.done", {key: item[key] for key in ("name", "arguments")}
    for index, part in enumerate(item.get("content", ())):
        key, at = "refusal" if part["type"] == "refusal" else "text", {"content_index": index}
        yield "content_part.added", at | {"part": part | {key: ""}}
        yield f"{part['type']}.delta", at | {"delta": part[key], "logprobs": []}
        yield f"{part['type']}.done", at | {key: part[key], "logprobs": []}
        yield "content_part.done", at | {"part": part}


def _stored(known: Json, name: Any) -> Any:
    if str(name) not in known:
        raise BadRequestError(f"{compact(name)} is the id of nothing in this episode.")
    return known[name]


def _nested(flat: Json, key: str) -> Json:
    return {"type": flat.get("type"), key: {k: value for k, value in flat.items() if k != "type"}}


def _messages(items: list[Json]) -> list[Json]:
    messages: list[Json] = []
    for item in items:
        match item.get("type") or "message":
            case "message":
                content = item.get("content")
                parts = list(map(_part, content)) if isinstance(content, list) else content
                messages.append({"role": item.get("role"), "content": parts})
            case "function_call":
                if dig(messages, -1, "role") != "assistant":
                    messages.append({"role": "assistant", "content": None})
                call = {"id": item.get("call_id"), "function": item}
                messages[-1].setdefault("tool_calls", []).append(call)
            case "function_call_output":
                told = {"tool_call_id": item.get("call_id"), "content": item.get("output")}
                messages.append({"role": "tool", **told})
            case "reasoning":
                pass  # bench gives a model its own reasoning back
            case other:
                raise BadRequestError(f"bench cannot pass on an input item of {compact(other)}.")
    return messages


def _part(part: Any) -> Json:
    if dig(part, "type") == "input_image" and (url := part.get("image_url")):
        return {"type": "image_url", "image_url": {"url": url}}
    if (text := dig(part, "refusal") or dig(part, "text")) is None:
        raise BadRequestError(f"bench cannot pass on content of {compact(dig(part, 'type'))}.")
    return {"type": "text", "text": text}
