"""Intents and slots: the model classifies, and a classic dialogue manager does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bench.helpers.text import to_json
from bench.records import Answer, Call, Calls, Reading, Reply, Request, Step, Task
from bench.strategies.base import text_messages
from bench.strategies.json_calls import one_object, read_call
from bench.strategies.json_mode import read_answer, read_json_reply
from bench.strategies.prompts import Prompt
from bench.strategies.slots import missing_slots, typed_slots

_FORMS = 'Reply with one JSON object: an "intent" with its "slots", or "none" with an "answer".'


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
                call = replace(call, arguments=typed_slots(call.arguments or {}, tool))
                if missing := missing_slots(call.arguments or {}, tool):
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
        slots = one_object(intent, value.get("slots", {}), repairs)
        if not answer:
            return Calls((Call(intent, slots),))
        repairs.append("answer beside a call dropped")
        return Calls((Call(intent, slots),), to_json({"intent": intent, "slots": slots}))
    if said := read_answer(answer, repairs):
        repairs += [] if intent == "none" else ["intent none spelt otherwise"]
        return said
    if call := read_call(value, repairs):
        repairs.append("call in place of an intent")
        return Calls((call,))
    return None


def _question(missing: list[str]) -> str:
    slots = " and ".join(name.replace("_", " ") for name in missing)
    return f"Which {slots} do you mean? Please tell me the {slots}."
