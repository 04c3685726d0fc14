"""Native function calling: tools in the request, `tool_calls` in the reply."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bench.helpers.literals import Unreadable
from bench.helpers.text import encodable, to_json
from bench.records import Answer, Call, Calls, Json, Malformed, Reading, Reply, Request, Step, Task
from bench.strategies import strict
from bench.strategies.base import (
    EMPTY_REPLY,
    assistant_message,
    conversation,
    nonblank,
)
from bench.strategies.json_calls import read_arguments
from bench.strategies.leaks import leaked_names
from bench.strategies.prompts import Prompt
from bench.strategies.reasoning import without_reasoning

_ILLEGAL_IN_NAME = re.compile(r"[^A-Za-z0-9_-]|^[0-9-]")  # Gemini wants a letter first
_FORMS = "Call a tool or answer the user."
_MAX_NAME = 64
_STANDARD_FIELDS = ("id", "type", "function", "index")


@dataclass(frozen=True, slots=True)
class Native:
    prompt: Prompt
    strict: bool

    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        names = wire_names(tool.name for tool in task.tools)
        tools = [
            {
                "type": "function",
                "function": {
                    "name": names[tool.name],
                    "description": tool.description,
                    "parameters": strict.convert(tool.parameters)
                    if self.strict
                    else tool.parameters,
                    "strict": self.strict,
                },
            }
            for tool in task.tools
        ]
        system, _ = self.prompt.render(task)
        used_ids: set[str] = set()

        def write_step(step: Step) -> list[Json]:
            if step.calls:
                return self._call_messages(step, task, names, used_ids)
            feedback = {"role": "user", "content": step.user_reply or step.results[0].text}
            return [assistant_message(step, nonblank(step.text)), feedback]

        messages = conversation(system, task, steps, write_step)
        return Request(messages, tools, parallel_tool_calls=None if task.parallel_calls else False)

    def parse(self, reply: Reply, task: Task) -> Reading:
        originals = {wire: name for name, wire in wire_names(t.name for t in task.tools).items()}
        if reply.tool_calls:
            repairs: list[str] = []
            calls = [call for raw in reply.tool_calls for call in _read(raw, originals, repairs)]
            if not all(call.name.strip() for call in calls):
                return Malformed(f"A tool call names no function. {_FORMS}", tried_call=True)
            if self.strict:
                calls = [strict.restore(call, task) for call in calls]
            return Calls(tuple(calls), repairs=tuple(dict.fromkeys(repairs)))
        text = without_reasoning(reply.content)
        if not text:
            return Malformed(f"{EMPTY_REPLY} {_FORMS}")
        if (leaked := leaked_names(text, originals)) is not None:
            return Malformed(
                f"The call was written as text, so it did not run. {_FORMS}",
                tried_call=True,
                leaked=tuple(originals.get(name, name) for name in leaked),
            )
        return Answer(text)

    def _call_messages(
        self, step: Step, task: Task, names: dict[str, str], used_ids: set[str]
    ) -> list[Json]:
        """A turn as every provider accepts it: legal names, distinct ids, JSON arguments."""
        calls, results = [], []
        for call, result in zip(step.calls, step.results, strict=True):
            # Nine letters and digits, which is what Mistral demands.
            call_id = call.id if call.id and call.id not in used_ids else f"call{len(used_ids):05}"
            used_ids.add(call_id)
            name = names.get(call.name) or _legal_name(call.name, set(names.values()))
            arguments = (strict.spell(call, task) if self.strict else call).arguments
            function = {"name": name, "arguments": to_json(arguments or {})}
            calls.append({"id": call_id, "type": "function", "function": function, **call.extra})
            results.append({"role": "tool", "tool_call_id": call_id, "content": result.text})
        said = assistant_message(step, step.text if step.text.strip() else None)
        return [{**said, "tool_calls": calls}, *results]


def wire_names(names: Iterable[str]) -> dict[str, str]:
    """A distinct name that providers accept for each tool. Legal names stay as they are."""
    names = list(names)
    taken = {name for name in names if _legal_name(name, set()) == name}
    wire = {name: name for name in taken}
    for name in names:
        if name not in wire:
            wire[name] = _legal_name(name, taken)
            taken.add(wire[name])
    return wire


def _legal_name(name: str, taken: set[str]) -> str:
    legal = stem = _ILLEGAL_IN_NAME.sub("_", name[:_MAX_NAME]) or "_"
    suffix = 1
    while legal in taken:
        suffix += 1
        legal = f"{stem[: _MAX_NAME - 8]}_{suffix}"
    return legal


def _read(raw: Json, originals: dict[str, str], repairs: list[str]) -> list[Call]:
    function = raw["function"] if isinstance(raw.get("function"), dict) else {}
    written = encodable(str(function.get("name") or ""))
    extra = {key: value for key, value in raw.items() if key not in _STANDARD_FIELDS and value}
    call = Call(originals.get(written, written), None, str(raw.get("id") or ""), extra=extra)
    # A string or an object is the server's way of encoding, and nothing that the model chose.
    given = function.get("arguments")
    encoded = given if isinstance(given, str) else json.dumps({} if given is None else given)
    made: list[str] = []
    try:
        objects = read_arguments(call.name, encoded, made)
    except Unreadable as why:
        return [replace(call, problem=str(why))]
    repairs += made[1:]
    if "```" in encoded.lstrip()[:3]:
        repairs.append("code fence")
    if len(objects) > 1:
        repairs.append("several calls in one")
    return [replace(call, arguments=arguments) for arguments in objects]
