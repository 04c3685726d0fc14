"""Calls as Python source. They are parsed and never executed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bench.helpers.literals import LiteralReader, Unreadable
from bench.records import Answer, Call, Calls, Json, Malformed, Reading, Reply, Request, Step, Task
from bench.strategies.base import EMPTY_REPLY, MADE_UP_RESULT, text_messages
from bench.strategies.fences import FENCE_MARKS
from bench.strategies.json_calls import UnreadableArguments, bare_calls
from bench.strategies.leaks import leaked_names, line_before, only_mentions
from bench.strategies.prompts import Prompt
from bench.strategies.reasoning import without_reasoning
from bench.strategies.signatures import parameter_order

_FORMS = 'Reply with calls such as tool_name(parameter="value"), or with plain text.'
_CALL = re.compile(
    r"""(?<![\w./-])(?!print\()(?P<name>\w[\w./-]*+)(?:["']| (?=\(\w++=))?\("""
    r"""(?=(?P<keyword>\s*+[\w$][\w$.-]*+\s*+=(?!=)|\))|(?P<text>["'])|)"""
)
_ASSIGNS_OR_PRINTS = re.compile(r"(?:\b\w++ *+= *+)?(?:print\()?$")
_PUNCTUATION = " \t\r\n[],;"


@dataclass(frozen=True, slots=True)
class Code:
    prompt: Prompt

    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        return Request(text_messages(self.prompt, task, steps, write_call))

    def parse(self, reply: Reply, task: Task) -> Reading:
        text = without_reasoning(reply.content)
        if not FENCE_MARKS.sub("", text).strip(_PUNCTUATION):
            return Malformed(f"{EMPTY_REPLY} {_FORMS}")
        try:
            calls = _read_calls(text, task) or bare_calls(text, task)
        except UnreadableArguments as why:
            return Malformed(str(why), tried_call=True, attempted=why.name)
        if calls:
            return calls
        if (leaked := leaked_names(text, [tool.name for tool in task.tools])) is not None:
            problem = f"The call is not written in Python. {_FORMS}"
            return Malformed(problem, tried_call=True, leaked=tuple(leaked))
        return Answer(text)


def write_call(call: Call) -> str:
    arguments = ", ".join(f"{name}={value!r}" for name, value in (call.arguments or {}).items())
    return f"{call.name}({arguments})"


def bind(name: str, positional: list[Any], keywords: Json, task: Task, repairs: list[str]) -> Json:
    """Give positional arguments the names that the tool's signature has for them."""
    if len(positional) == 1 and isinstance(positional[0], dict) and not keywords:
        repairs.append("arguments passed as one object")
        return dict(positional[0])
    tool = task.tool(name)
    names = (parameter_order(tool) if tool else [])[: len(positional)]
    if len(names) < len(positional) or keywords.keys() & set(names):
        raise Unreadable("each needs a name, as in parameter=value")
    return dict(zip(names, positional, strict=True)) | keywords


def _read_calls(text: str, task: Task) -> Calls | None:
    calls: list[Call] = []
    repairs: list[str] = []
    between: list[str] = []
    end = position = 0
    made_up_from = len(text)
    while found := _CALL.search(text, position, made_up_from):
        name, position = found["name"], found.end()
        before = line_before(text, found.start(), end)
        lead = _ASSIGNS_OR_PRINTS.sub("", FENCE_MARKS.sub("", before))
        stands_alone = not lead.strip(_PUNCTUATION + "`'\"-*")
        # An answer may hold "f(x)", "sort(key=len)" or "Beijing(AQI=120)".
        looks_like_a_call = found["keyword"] or found["text"] or before.endswith("[")
        is_call = task.tool(name) or (stands_alone and looks_like_a_call and name[0].islower())
        if not is_call or only_mentions(before):
            continue
        reader = LiteralReader(text, position, python=True)
        try:
            arguments = bind(name, *reader.call_arguments(), task, repairs)
        except Unreadable as why:
            if stands_alone or found["keyword"]:
                raise UnreadableArguments(name, why) from None
            position = max(position, reader.position)
            continue
        if not (arguments or stands_alone):
            continue  # "get_weather() cannot do that" only mentions the tool
        if not calls and (result := MADE_UP_RESULT.search(text, reader.position)):
            made_up_from = result.start()
        calls.append(Call(name, arguments))
        repairs += reader.repairs
        between.append(text[end : found.start()])
        end = position = reader.position
    if not calls:
        return None
    outside = " ".join([*between, text[end:]])
    if "```" in outside:
        repairs.append("code fence")
    if FENCE_MARKS.sub("", outside).strip(_PUNCTUATION):
        repairs.append("text around the calls")
    has_surplus = text[end:].strip(_PUNCTUATION + "`'\"")
    return Calls(tuple(calls), text[:end] if has_surplus else None, tuple(dict.fromkeys(repairs)))
