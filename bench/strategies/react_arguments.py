"""The ways in which models write an action's arguments."""

import itertools
import re

from bench.helpers.literals import LiteralReader, Unreadable, read_values
from bench.records import Call, Json, Task, Tool
from bench.strategies.code import bind
from bench.strategies.json_calls import UnreadableArguments, one_object

_OPENING_FENCE = re.compile(r"\s*+(?:```\w{0,20}+|`|\*\*)")
_OBJECT_BELOW = re.compile(r"\s*+(?:```\w{0,20}+\s*+)?(?=\{)")
_KEYWORD = re.compile(r"""["']?([\w.-]++)["']?\s*+([=:])""")
_OPEN_OR_LISTED = re.compile(r'"[^"]*+(?:$|"\s*+,)')
# A joining word in any language, or a second input line. Any other label starts something else.
_NEXT_OBJECT = re.compile(r"[^{}:：]{0,32}+(?:(?<=[Ii]nput)[:：][^{}:：]{0,16}+)?(?=\{)")
_NOTHING = ("none", "null", "n/a")
_WANTED = "they must be one JSON object"


def read_input(
    text: str, start: int, field: str, name: str, task: Task, repairs: list[str]
) -> tuple[Json, int]:
    """The arguments after `Action Input:`, and where in `text` they end."""
    if fence := _OPENING_FENCE.match(field):
        repairs.append("code fence")
        start, field = start + fence.end(), field[fence.end() :]
    reader = LiteralReader(text, start)
    if field.lstrip().startswith(("{", "[", '"{', "'{")):
        return _json_arguments(reader, name, repairs), reader.position
    first, *others = field.lstrip().split("\n")
    tool = task.tool(name)
    lines = [first, *itertools.takewhile(lambda line: _sets_a_parameter(line, tool), others)]
    end = start + len(field) - len(field.lstrip()) + len("\n".join(lines))
    written = ", ".join(line.strip().removesuffix(",") for line in lines)
    return read_plain(written.rstrip("`*") if fence else written, name, task, repairs), end


def _sets_a_parameter(line: str, tool: Tool | None) -> bool:
    keyword = _KEYWORD.match(line.strip())
    return bool(keyword and tool and keyword[1] in tool.properties)


def read_inline(
    text: str, start: int, name: str, task: Task, repairs: list[str]
) -> tuple[Json, int] | None:
    """Arguments on the action's own line: `name[Paris]`, `name(city="Paris")`, `name {...}`."""
    line = text[start:].partition("\n")[0].rstrip()
    opening = line.lstrip(" :`*")[:1]
    position = start + line.find(opening)
    if below := _OBJECT_BELOW.match(text, start):
        opening, position = "{", below.end()
    try:
        if opening == "{":
            reader = LiteralReader(text, position)
            return _json_arguments(reader, name, repairs), reader.position
        if opening == "(":
            reader = LiteralReader(text, position + 1, python=True)
            return bind(name, *reader.call_arguments(), task, repairs), reader.position
        if opening == "[" and "]" in line:
            end = start + line.rindex("]")
            inside = text[position + 1 : end].strip()
            if inside.startswith("{"):
                return _json_arguments(LiteralReader(inside), name, repairs), end + 1
            return read_plain(inside, name, task, repairs), end + 1
    except Unreadable:
        pass  # a remark in brackets, perhaps: the input line may still follow
    return None


def refuse_second_input(text: str, end: int, call: Call, task: Task) -> None:
    """`{"city": "A"} and {"city": "B"}` asks for two calls. Running one would lose the other."""
    tool, between = task.tool(call.name), _NEXT_OBJECT.match(text, end)
    if tool is None or between is None:
        return
    try:
        other = LiteralReader(text, between.end()).value()
    except Unreadable:
        return
    # An object with other keys is a made-up result.
    if other and other != call.arguments and other.keys() <= tool.properties.keys():
        raise UnreadableArguments(call.name, "they are for two calls, and a reply holds one action")


def _json_arguments(reader: LiteralReader, name: str, repairs: list[str]) -> Json:
    try:
        value = reader.value()
    except Unreadable as why:
        raise UnreadableArguments(name, why) from None
    repairs += reader.repairs
    return one_object(name, value, repairs)


def read_plain(line: str, name: str, task: Task, repairs: list[str]) -> Json:
    """Arguments without braces. A lone value goes to the only required parameter."""
    repairs.append("arguments are not a JSON object")
    tool = task.tool(name)
    if line.lower() in _NOTHING or not (line or (tool and tool.required)):
        return {}
    if line.startswith("(") and line.endswith(")") and _KEYWORD.match(line, 1):
        line = line[1:-1]
    keyword = _KEYWORD.match(line)
    try:
        if keyword and keyword[2] == "=":
            return bind(
                name, *LiteralReader(f"{line})", python=True).call_arguments(), task, repairs
            )
        if _sets_a_parameter(line, tool):
            return one_object(name, f"{{{line}}}", [])
    except Unreadable:
        raise UnreadableArguments(name, _WANTED) from None
    if not line or tool is None or len(tool.required) != 1:
        raise UnreadableArguments(name, _WANTED)
    (parameter,) = tool.required
    schema = tool.properties.get(parameter)
    takes_text = isinstance(schema, dict) and schema.get("type") == "string"
    try:
        (value,), _ = read_values(line)
    except ValueError:
        if _OPEN_OR_LISTED.match(line):
            raise UnreadableArguments(name, _WANTED) from None
        return {parameter: line}
    # Text without quotes has no type of its own: Search[1954] searches for that text.
    return {parameter: line if takes_text and not isinstance(value, str) else value}
