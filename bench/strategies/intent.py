"""Intents and slots: the model classifies, and a classic dialogue manager does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bench.helpers.literals import read_values
from bench.helpers.text import to_json
from bench.records import Answer, Call, Calls, Json, Reading, Reply, Request, Step, Task, Tool
from bench.strategies.base import text_messages
from bench.strategies.json_calls import read_arguments, read_call
from bench.strategies.json_mode import read_json_reply
from bench.strategies.prompts import Prompt

_FORMS = 'Reply with one JSON object: an "intent" with its "slots", or "none" with an "answer".'
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True, slots=True)
class Intent:
    prompt: Prompt
    one_call_a_reply = True

    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        return Request(text_messages(self.prompt, task, steps, _write_intent, _write_answer))

    def parse(self, reply: Reply, task: Task) -> Reading:
        reading = read_json_reply(reply.content, task, _read_intent, _FORMS)
        if not isinstance(reading, Calls):
            return reading
        calls = []
        for call in reading.calls:
            if tool := task.tool(call.name):
                call = replace(call, arguments=_typed_slots(call.arguments or {}, tool))
                if missing := [
                    name for name in tool.required if name not in (call.arguments or {})
                ]:
                    question = _question(missing)
                    said = _write_answer(question)
                    return Answer(question, said, reading.repairs, intended=tool.name)
            calls.append(call)
        return replace(reading, calls=tuple(calls))


def _write_answer(answer: str) -> str:
    return to_json({"intent": "none", "answer": answer})


def _write_intent(call: Call) -> str:
    slots = {
        name: value if isinstance(value, str) else to_json(value)
        for name, value in (call.arguments or {}).items()
    }
    return to_json({"intent": call.name, "slots": slots})


def _read_intent(value: Any, repairs: list[str]) -> Calls | Answer | None:
    if not isinstance(value, dict):
        return None
    intent, answer = value.get("intent"), value.get("answer")
    if isinstance(intent, str) and intent.lower() not in ("none", ""):
        slots = read_arguments(intent, value.get("slots", {}), repairs)[0]
        if not answer:
            return Calls((Call(intent, slots),))
        repairs.append("answer beside a call dropped")
        return Calls((Call(intent, slots),), to_json({"intent": intent, "slots": slots}))
    if isinstance(answer, str) and answer.strip():
        repairs += [] if intent == "none" else ["intent none spelt otherwise"]
        return Answer(answer.strip())
    if call := read_call(value, repairs):
        repairs.append("call in place of an intent")
        return Calls((call,))
    return None


def _question(missing: list[str]) -> str:
    slots = " and ".join(name.replace("_", " ") for name in missing)
    return f"Which {slots} do you mean? Please tell me the {slots}."


def _typed_slots(slots: Json, tool: Tool) -> Json:
    return {
        name: _typed(value, tool.properties.get(name))
        for name, value in slots.items()
        if value not in (None, "")
    }


def _typed(value: Any, schema: Any) -> Any:
    """A slot's text as the type that its schema wants. What will not convert stays text."""
    if not isinstance(value, str) or not isinstance(schema, dict):
        return value
    for option in (value, value.strip().casefold()):
        for member in schema.get("enum", ()):
            if isinstance(member, str) and option in (member, member.casefold()):
                return member
    options = [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    kinds = str([option.get("type") for option in options if isinstance(option, dict)])
    if "string" in kinds:
        return value
    if "boolean" in kinds and value.strip().lower() in _TRUTH:
        return _TRUTH[value.strip().lower()]
    try:
        (read,), _ = read_values(value)
    except ValueError:
        read = value
    if "array" in kinds and not isinstance(read, list):
        return [_typed(item.strip(), schema.get("items")) for item in value.split(",")]
    return read
