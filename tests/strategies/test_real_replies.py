"""The parsers against replies that real models wrote, with what other projects made of them."""

import ast
import json

from bench.records import Answer, Calls, Reply, Task, Tool
from bench.strategies.registry import load_strategy
from benchmarks.real_replies import read_all


def test_each_logged_react_action_is_the_one_that_we_read(shared):
    schema = {"properties": {"text": {"type": "string"}}, "required": ["text"]}
    task = Task("", "", (Tool("Search", "", schema), Tool("Lookup", "", schema)))
    react = load_strategy("react")
    rows = [
        row
        for path in shared.glob("data/react/*.jsonl")
        for row in map(json.loads, path.read_bytes().splitlines())
        if row.get("upstream") == "accepted"
    ]
    agreed = 0
    for row in rows:
        reading = react.parse(Reply(row["text"]), task)
        name, _, value = row["logged_action"].removesuffix("]").partition("[")
        if isinstance(reading, Answer):
            agreed += (name, value.strip()) == ("Finish", reading.answer)
        elif isinstance(reading, Calls):
            (call,) = reading.calls
            agreed += (name, value.strip(' "')) == (call.name, call.arguments["text"].strip('"'))
    assert len(rows) > 1000 and agreed / len(rows) > 0.995


def python_reading(text):
    """What Python's own parser makes of a list of calls with literal keyword arguments."""
    try:
        calls = ast.parse(text, mode="eval").body.elts
        if not any(call.args for call in calls):
            read = [
                [
                    ast.unparse(c.func).strip("'"),
                    {k.arg: ast.literal_eval(k.value) for k in c.keywords},
                ]
                for c in calls
            ]
            return json.loads(json.dumps(read))
    except (SyntaxError, ValueError, AttributeError, TypeError):
        return None


def test_we_read_python_calls_as_python_does(shared):
    compared = 0
    for (_, strategy, reply, _), reading in read_all(shared / "data"):
        if strategy == "code" and (expected := python_reading(reply.content)):
            assert isinstance(reading, Calls), reply.content
            assert [[call.name, call.arguments] for call in reading.calls] == expected
            compared += 1
    assert compared > 1500
