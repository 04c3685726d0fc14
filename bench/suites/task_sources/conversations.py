"""A logged Chat Completions conversation as a task: do again what was done for its last request."""

import contextlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bench.helpers.text import shorten, to_json
from bench.helpers.yamlfile import MistakeAt
from bench.records import Json
from bench.suites.task_sources import exact_json

NO_ANSWER = "(no answer)"


@dataclass(slots=True)
class _Exchange:
    user: str
    calls: list[Json] = field(default_factory=list)
    answer: str = ""
    is_answered: bool = False


def unwrapped(record: Json) -> Json:
    """A request logged beside its response, as one list of messages."""
    request = record.get("request", record)
    if not isinstance(request, dict) or not isinstance(request.get("messages"), list):
        return record
    messages = request["messages"]
    match record.get("response"):
        case {"choices": [{"message": message}, *_]}:
            messages = [*messages, message]
    return record | {"messages": messages, "tools": request.get("tools")}


def as_task(messages: Any) -> Json:
    system, exchanges = _read(messages)
    if not exchanges[-1].is_answered:
        exchanges.pop()
    if not exchanges:
        fix = "Log the assistant's reply too."
        raise MistakeAt(["messages"], f"holds no reply to learn the right calls from. {fix}")
    calls = exchanges[-1].calls
    task = _opening(system, exchanges)
    if returns := _rules(calls):
        task["returns"] = returns
    expected = [{"name": call["name"], "arguments": call["arguments"]} for call in calls]
    return task | {"expect": {"calls": expected}}


def opening(messages: Any) -> Json:
    """The `system`, `history` and `user` of a task whose right reply is known from elsewhere."""
    return _opening(*_read(messages))


def plain_tool(tool: Any) -> Any:
    """A tool without the wrapping of Chat Completions."""
    if isinstance(tool, dict) and tool.get("type") == "function":
        inner = tool.get("function", tool)
        if isinstance(inner, dict):
            return {
                key: inner[key] for key in ("name", "description", "parameters") if key in inner
            }
    return tool


def plain_call(call: Any) -> Any:
    """A call without the wrapping of Chat Completions, and with its arguments as an object."""
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    if not isinstance(call, dict) or not isinstance(written := call.get("arguments"), str):
        return call
    try:
        return call | {"arguments": exact_json.parse(written.strip() or "{}")}
    except ValueError as why:
        raise MistakeAt([], f"the arguments of {call.get('name')}: {why}") from None


def _opening(system: str, exchanges: list[_Exchange]) -> Json:
    task: Json = {"system": system} if system else {}
    if earlier := exchanges[:-1]:
        task["history"] = [
            {"user": one.user, "calls": one.calls, "answer": one.answer or NO_ANSWER}
            for one in earlier
        ]
    return task | {"user": exchanges[-1].user}


def _read(messages: Any) -> tuple[str, list[_Exchange]]:
    system: list[str] = []
    exchanges: list[_Exchange] = []
    waiting: list[tuple[Any, Json]] = []  # calls with no result yet, by id
    for index, message in enumerate(messages if isinstance(messages, list) else ()):
        try:
            role = message.get("role") if isinstance(message, dict) else None
            if role in ("system", "developer"):
                system.append(_text(message))
            elif role == "user" and exchanges and not exchanges[-1].is_answered:
                exchanges[-1].user += f"\n\n{_text(message)}"
            elif role == "user":
                exchanges.append(_Exchange(_text(message)))
                waiting = []
            elif role in ("tool", "function"):
                _add_result(message, waiting)
            elif role != "assistant":
                raise ValueError("needs a role: system, developer, user, assistant or tool.")
            elif exchanges:  # a greeting before the user speaks has no place in a task
                _add_reply(message, exchanges[-1], waiting)
        except ValueError as why:
            raise MistakeAt(["messages", index], str(why)) from None
    if not exchanges:
        raise MistakeAt(["messages"], "should be a list of messages, with one from the user.")
    return "\n\n".join(filter(None, system)), exchanges


def _add_reply(message: Json, exchange: _Exchange, waiting: list[tuple[Any, Json]]) -> None:
    made = message.get("tool_calls") or list(filter(None, [message.get("function_call")]))
    for written in made if isinstance(made, list) else [made]:
        match plain_call(written):
            case {"name": str(name), **rest} if isinstance(rest.get("arguments", {}), dict):
                exchange.calls.append({"name": name, "arguments": rest.get("arguments", {})})
                waiting.append((written.get("id"), exchange.calls[-1]))
            case _:
                said = shorten(to_json(written), 60)
                raise ValueError(f"{said} is no call. Give it a name and an object of arguments.")
    exchange.is_answered = True
    exchange.answer = "" if made else _text(message)


def _add_result(message: Json, waiting: list[tuple[Any, Json]]) -> None:
    ids = [id for id, _ in waiting]
    if message.get("tool_call_id") not in ids:
        raise ValueError("answers no call above it. Check its `tool_call_id`.")
    _, call = waiting.pop(ids.index(message.get("tool_call_id")))
    is_structured = isinstance(message.get("content"), dict)
    call["result"] = message["content"] if is_structured else _text(message)
    if not is_structured:
        with contextlib.suppress(ValueError):
            call["result"] = exact_json.parse(call["result"])


def _text(message: Json) -> str:
    content = message.get("content") or ""
    texts = []
    for part in content if isinstance(content, list) else [content]:
        match part:
            case str(text) | {"text": str(text)} | {"refusal": str(text)}:
                texts.append(text)
            case _:
                raise ValueError("holds something other than text. Leave this conversation out.")
    return "\n".join(texts)


def _rules(calls: list[Json]) -> Json:
    """Each logged result answers its own arguments. A call made twice gets both, in turn."""
    answered = [call for call in calls if "result" in call]
    left = Counter(to_json([call["name"], call["arguments"]]) for call in answered)
    rules: Json = {}
    # `when` ignores arguments that it does not list, so the fuller calls go first.
    for call in sorted(answered, key=lambda call: -len(call["arguments"])):
        left[same := to_json([call["name"], call["arguments"]])] -= 1
        rule = {"when": call["arguments"], "result": call["result"]}
        rules.setdefault(call["name"], []).append(rule | ({"times": 1} if left[same] else {}))
    return rules
