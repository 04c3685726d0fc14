"""Give the tools that a task refers to other names. Its prose stays as it is."""

import json
from collections.abc import Iterator, Mapping

from bench.records import Json


def with_tools_renamed(task: Json, names: Mapping[str, str]) -> Json:
    """A copy of a task that is held as plain data. `names` need not hold every tool."""
    task = dict(json.loads(json.dumps(task)))
    expectations = [turn["expect"] for turn in (task, *task.get("then", ()))]
    required = [call for expect in expectations for call in expect.get("calls") or ()]
    ids = {call.get("id") for call in required}
    for call in (*required, *_other_calls(task, expectations, required)):
        call["name"] = names.get(call["name"], call["name"])
        if "after" in call:
            call["after"] = [one if one in ids else names.get(one, one) for one in call["after"]]
    if "returns" in task:
        task["returns"] = {names.get(name, name): rules for name, rules in task["returns"].items()}
    if "without_tools" in task:
        task["without_tools"] = [names.get(name, name) for name in task["without_tools"]]
    for tool in task.get("tools", ()):
        tool["name"] = names.get(tool["name"], tool["name"])
    return task


def _other_calls(task: Json, expectations: list[Json], required: list[Json]) -> Iterator[Json]:
    for call in required:
        yield from call.get("alternatives", ())
    for expect in expectations:
        yield from (*expect.get("allow", ()), *expect.get("forbid", ()))
    for exchange in task.get("history", ()):
        yield from exchange.get("calls", ())
    if task.get("planted"):
        yield task["planted"]
