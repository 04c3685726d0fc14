"""ReAct: `Thought`, `Action` and `Action Input` as lines of text, one action in a turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bench.helpers.literals import LiteralReader, Unreadable
from bench.helpers.text import to_json
from bench.records import Answer, Call, Calls, Malformed, Reading, Reply, Request, Step, Task
from bench.strategies.base import EMPTY_REPLY, text_messages
from bench.strategies.fences import fences
from bench.strategies.json_calls import BEGINS_A_CALL, UnreadableArguments, bare_calls, read_call
from bench.strategies.prompts import Prompt
from bench.strategies.react_arguments import (
    read_inline,
    read_input,
    read_plain,
    refuse_second_call,
)
from bench.strategies.reasoning import without_reasoning

_FORMS = 'Reply with "Action:" and "Action Input:" lines, or with "Final Answer:".'
_LABEL = re.compile(
    r"^[ \t>#*_`-]{0,12}+(?:\d{1,2}\. )?[*_]{0,2}+"
    r"(?P<name>(?i:thought|action[ _]?input|action|observation|final[ _]?answer|answer|question))"
    r"(?: ?\d{1,3})?[*_]{0,2}+ ?[:：](?:(?:\*\*|__|\*)(?=\s))?"
    r"|(?<=[ .,;])(?P<inline>Action Input|Action|Final Answer):",
    re.MULTILINE,
)
_PROPER = ("Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:")
_ACTION_OBJECT = re.compile(r'\{\s*+"action"\s*+:')
_OTHER_ANSWER_LABEL = re.compile(r"^(?:AI|Response):", re.MULTILINE)
_NAME = re.compile(r"[\w./<|>-]++")
_NO_ACTION = re.compile(r"(?:none|null|n/?a|nothing|no (?:further )?(?:action|tool)s?)\b", re.I)
_FINISH = re.compile(r"(?:finish|final[ _]?answer)\b", re.IGNORECASE)
_SOME_TOOL = re.compile(r"\b([A-Za-z0-9]+(?:_[A-Za-z0-9]+)+)[\"'`*]{0,2} tool\b")
_NEGATION = re.compile(r"\b(?:not?|never|cannot|without|instead)\b|n['’]t\b", re.IGNORECASE)
_INLINE_CODE = re.compile(r"`[^`\n]++`")
# The prompt's own placeholders, as a model echoes them.
_TEMPLATE = re.compile(r"\bone of \[|\bname of the tool\b|\bthe action to take\b", re.IGNORECASE)
_TEMPLATE_ANSWER = "your answer or question to the user"
_DECORATION = " \t\r\n`*'\""


@dataclass(frozen=True, slots=True)
class _Field:
    kind: str
    label: str
    start: int
    value_start: int
    value: str
    begins_line: bool


@dataclass(frozen=True, slots=True)
class React:
    prompt: Prompt
    one_call_a_reply = True

    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        messages = text_messages(
            self.prompt,
            task,
            steps,
            _write_action,
            "Thought: I can reply now\nFinal Answer: {}".format,
            result_label="Observation:",
            user_label="Question: ",
        )
        return Request(messages, stop=["\nObservation:"])

    def parse(self, reply: Reply, task: Task) -> Reading:
        text = without_reasoning(reply.content)
        if not text:
            return Malformed(f"{EMPTY_REPLY} {_FORMS}")
        try:
            return _ReactReply(text, task, reply.truncated).read()
        except UnreadableArguments as why:
            return Malformed(str(why), tried_call=True, attempted=why.name)
        except Unreadable as why:
            return Malformed(f"The action cannot be read: {why}. {_FORMS}", tried_call=True)


def _write_action(call: Call) -> str:
    arguments = to_json(call.arguments)
    return f"Thought: I will use {call.name}.\nAction: {call.name}\nAction Input: {arguments}"


def _fields(text: str) -> list[_Field]:
    labels = list(_LABEL.finditer(text))
    ends = [label.start() for label in labels[1:]] + [len(text)]
    fields = []
    for label, end in zip(labels, ends, strict=False):
        kind = re.sub("[ _]|final", "", (label["name"] or label["inline"]).lower())
        value = text[label.end() : end]
        fields.append(
            _Field(kind, label[0], label.start(), label.end(), value, not label["inline"])
        )
    return fields


def _quoted(text: str) -> bytearray:
    """For each character, whether it is in a closed code fence or in inline code."""
    marks = bytearray(len(text))
    spans = [(one.start, one.end) for one in fences(text) if one.is_closed]
    for start, end in [*spans, *(found.span() for found in _INLINE_CODE.finditer(text))]:
        marks[start:end] = b"\1" * (end - start)
    return marks


class _ReactReply:
    """Reads one reply, collecting the repairs that it takes."""

    def __init__(self, text: str, task: Task, truncated: bool) -> None:
        self._repairs: list[str] = []
        if text.startswith("```") and text.endswith("```") and "\n" in text:
            text = text[text.index("\n") : -3].strip()
            self._repairs.append("code fence")
        self._text = text
        self._task = task
        self._truncated = truncated
        self._fields = _fields(text)

    def read(self) -> Reading:
        deciding = [i for i, field in enumerate(self._fields) if field.kind in ("action", "answer")]
        if not deciding:
            return self._without_labels()
        # A label inside a line may be a thought that merely mentions it.
        index = next((i for i in deciding if self._fields[i].begins_line), deciding[0])
        if self._fields[deciding[0]].kind == "action" and self._input_after(deciding[0]):
            index = deciding[0]
        for field in self._fields[: index + 1]:
            if field.begins_line or field is self._fields[index]:
                self._note_label(field)
        return self._answer(index) if self._fields[index].kind == "answer" else self._action(index)

    def _without_labels(self) -> Reading:
        """The shapes of LangChain's and LlamaIndex's chat agents, and bare call objects."""
        if blob := _ACTION_OBJECT.search(self._text):
            return self._json_action(blob.start())
        if (bare := bare_calls(self._text, self._task)) and bare.calls:
            surplus = ("surplus calls dropped",) if bare.calls[1:] else ()
            return Calls(bare.calls[:1], bare.text, (*self._repairs, *bare.repairs, *surplus))
        if label := _OTHER_ANSWER_LABEL.search(self._text):
            self._repairs.append("label spelt otherwise")
            return self._answered(self._text[label.end() :], len(self._text))
        tried_call = any(field.kind == "actioninput" for field in self._fields)
        problem = f"The reply has neither an action nor a final answer. {_FORMS}"
        return Malformed(problem, tried_call=tried_call or bool(BEGINS_A_CALL.search(self._text)))

    def _note_label(self, field: _Field) -> None:
        if not field.begins_line:
            self._repairs.append("label inside a line")
        elif field.label.strip() not in _PROPER:
            self._repairs.append("label spelt otherwise")

    def _input_after(self, index: int) -> _Field | None:
        """An action's input line, which a misplaced thought may come before."""
        following = self._fields[index + 1 : index + 3]
        first = next((field for field in following if field.kind != "thought"), None)
        return first if first and first.kind == "actioninput" else None

    def _answer(self, index: int) -> Reading:
        start = self._fields[index].value_start
        quoted = _quoted(self._text[start:])
        end = next(
            (
                field.start
                for i, field in enumerate(self._fields)
                if i > index and not quoted[field.value_start - start - 1] and self._runs_on(i)
            ),
            len(self._text),
        )
        return self._answered(self._text[start:end], end)

    def _runs_on(self, index: int) -> bool:
        """Whether a label after the answer starts a made-up round, or is part of the answer."""
        field = self._fields[index]
        if field.kind == "question":
            return field.begins_line and index + 1 < len(self._fields)
        if field.kind == "action":
            return bool(self._input_after(index) or self._offered_name(field.value.strip()))
        return field.begins_line and field.kind in ("thought", "observation")

    def _answered(self, answer: str, end: int) -> Reading:
        if not answer.strip():
            return Malformed(f"The final answer is empty. {_FORMS}")
        if answer.strip().partition("\n")[0] == _TEMPLATE_ANSWER:
            return Malformed(f"The final answer only repeats the format. {_FORMS}")
        kept = self._kept(end)
        return Answer(answer.strip(), kept, tuple(dict.fromkeys(self._repairs)))

    def _called(self, call: Call, end: int) -> Calls:
        refuse_second_call(self._text, end, call, self._task)
        kept = self._kept(end)
        return Calls((call,), kept, tuple(dict.fromkeys(self._repairs)))

    def _kept(self, end: int) -> str | None:
        """The text that the history keeps, if that is not all of it."""
        surplus = self._text[end:].strip(" \t\r\n`")
        if surplus and surplus != "Observation:":  # some servers leave the stop sequence in
            self._repairs.append("surplus text dropped")
        return self._text[:end].rstrip() if surplus else None

    def _action(self, index: int) -> Reading:
        field, given = self._fields[index], self._input_after(index)
        if given is None and index and self._fields[index - 1].kind == "actioninput":
            given = self._fields[index - 1]
            self._repairs.append("input before the action")
        said = field.value.lstrip(_DECORATION)
        if not said and self._is_answer(index + 1):
            return self._answer_after_empty_action(index + 1)
        start = field.value_start + len(field.value) - len(said)
        if said.removeprefix("json").lstrip().startswith("{"):
            return self._json_action(self._text.index("{", start))
        line = said.partition("\n")[0].rstrip()
        listed = {word for word in re.split(r"[\s|/,<>{}\[\]]+", line) if word}
        is_list = len(listed) > 1 and all(self._task.tool(word) for word in listed)
        if _TEMPLATE.search(line) or (is_list and not self._task.tool(line)):
            raise Unreadable("it repeats the format in place of naming one tool")
        name = self._offered_name(line)
        if name is None and _NO_ACTION.match(line):
            return self._no_action(index)
        if name is None and (finish := _FINISH.match(line)):
            return self._finish(index, said[finish.end() :].strip())
        name = name or (given and self._name_in_sentence(line)) or self._unknown_name(line)

        if given is None:
            inline = read_inline(self._text, start + len(name), name, self._task, self._repairs)
            if inline is None:
                self._refuse_second_tool(name, line)
                self._refuse_bare_name(name, line)
                inline = {}, start + len(line)
            self._repairs.append("no Action Input line")
            return self._called(Call(name, inline[0]), inline[1])
        if field.value.strip() != name:
            self._refuse_second_tool(name, line)
            self._repairs.append("more than a name after Action")
        if given.start > field.value_start + len(field.value):
            self._repairs.append("thought after the action")
        self._note_label(given)
        arguments, end = read_input(
            self._text, given.value_start, given.value, name, self._task, self._repairs
        )
        if not arguments and line.startswith(name):
            inline = read_inline(self._text, start + len(name), name, self._task, self._repairs)
            if inline:
                arguments = inline[0]
                refuse_second_call(self._text, inline[1], Call(name, arguments), self._task)
        if self._truncated and end == len(self._text) and not self._text.endswith("}"):
            raise UnreadableArguments(name, "they end before they are complete")
        return self._called(Call(name, arguments), max(end, start + len(line)))

    def _offered_name(self, line: str) -> str | None:
        word = _NAME.match(line)
        word_length = len(word[0].rstrip(".")) if word else 0
        names = [
            tool.name
            for tool in self._task.tools
            if line.startswith(tool.name) and len(tool.name) >= word_length
        ]
        return max(names, key=len, default=None)

    def _name_in_sentence(self, line: str) -> str | None:
        """`I will use the get_weather tool` names one tool. `Search the web` names none."""
        words = {word.rstrip(".") for word in _NAME.findall(line)}
        named = [tool.name for tool in self._task.tools if tool.name in words]
        # An invented tool in such a sentence is a call too, or it would never count as one.
        named = named or list(set(_SOME_TOOL.findall(line)))
        if len(named) != 1 or _NEGATION.search(line):
            return None
        is_plain_word = named[0].isalpha() and named[0][1:].islower()
        return named[0] if "tool" in words or not is_plain_word else None

    def _unknown_name(self, line: str) -> str:
        """A name that was not offered. A sentence is no name, and none is guessed from it."""
        line = line.rstrip(_DECORATION)
        word = _NAME.match(line)
        if word and line[word.end() :].lstrip(_DECORATION)[:1] in ("", "(", "[", "{"):
            return word[0]
        if re.sub(r"\s+", "_", line.lower()) in (tool.name.lower() for tool in self._task.tools):
            return line
        raise Unreadable('"Action:" must be followed by the name of one tool and nothing else')

    def _refuse_bare_name(self, name: str, line: str) -> None:
        tool = self._task.tool(name)
        if tool is None or tool.required or self._truncated or line.rstrip(_DECORATION) != name:
            raise UnreadableArguments(name, 'there is no "Action Input:" line')

    def _refuse_second_tool(self, name: str, line: str) -> None:
        others = {tool.name for tool in self._task.tools} - {name}
        if others & {word.rstrip(".") for word in _NAME.findall(line)}:
            raise Unreadable("it names more than one tool")

    def _no_action(self, index: int) -> Reading:
        self._repairs.append("empty action")
        for later in range(index + 1, len(self._fields)):
            if self._fields[later].kind == "answer":
                return self._answer(later)
        last = self._input_after(index) or self._fields[index]
        prose = last.value.lstrip(" \t").partition("\n")[2]
        return self._answered(prose, last.value_start + len(last.value))

    def _is_answer(self, index: int) -> bool:
        return index < len(self._fields) and self._fields[index].kind == "answer"

    def _answer_after_empty_action(self, index: int) -> Reading:
        """`Action: Final Answer: text`, where the text may also follow a label of its own."""
        field = self._fields[index]
        if not field.value.strip():
            return self._finish(index, "")
        self._repairs.append("answer written as an action")
        if self._input_after(index):
            return self._answered(field.value, field.value_start + len(field.value))
        return self._answer(index)

    def _finish(self, index: int, rest: str) -> Reading:
        """`Action: Finish[answer]`, as in the ReAct paper, and `Action: Final Answer`."""
        self._repairs.append("answer written as an action")
        field = self._input_after(index) or self._fields[index]
        if field.kind == "actioninput":
            rest = field.value
        elif rest.startswith("["):
            rest = rest[1 : rest.rfind("]")] if "]" in rest else ""
        elif rest in ("", ":") and self._is_answer(index + 1):
            return self._answer(index + 1)
        return self._answered(rest.lstrip(":"), field.value_start + len(field.value))

    def _json_action(self, start: int) -> Reading:
        reader = LiteralReader(self._text, start)
        value = reader.value()
        self._repairs += ["action written as JSON", *reader.repairs]
        name, given = value.get("action"), value.get("action_input")
        if name == "Final Answer" and isinstance(given, str):
            return self._answered(given, reader.position)
        if isinstance(name, str) and isinstance(given, str) and not given.startswith("{"):
            arguments = read_plain(given, name, self._task, self._repairs)
            return self._called(Call(name, arguments), reader.position)
        if call := read_call(value, self._repairs):
            return self._called(call, reader.position)
        raise Unreadable("it names no tool")
