"""Factors on suites unlike the built-in ones: tools for each task, real tools, `$ref`."""

import json

import pytest

from bench.ablation.factors import examples, names, parameters, tool_count, wording
from bench.ablation.parts import NotApplicableError
from bench.suites.format import SuiteSpec
from bench.suites.soundness import check_suite

JOB = {"type": "object", "properties": {"job": {"type": "string"}}, "required": ["job"]}


def task(id, user, tool=None, **call):
    return {"id": id, "user": user, "expect": {"calls": [{"name": tool, **call}] if tool else []}}


def test_tasks_with_their_own_tools_get_their_own_distractors():
    users = ["What's the recipe for lasagna?", *(f"Question {n}" for n in range(9))]
    tasks = [task(f"t{n}", user) | {"tools": [{"name": "own"}]} for n, user in enumerate(users)]
    level = tool_count.tool_count({"name": "s", "tasks": tasks})["15"]
    offered = [[tool["name"] for tool in one["tools"]] for one in level["tasks"]]
    assert {len(listed) for listed in offered} == {15}
    assert ["find_recipe" in listed for listed in offered] == [False] + [True] * 9
    assert len({listed.index("own") for listed in offered}) > 3


def test_renaming_leaves_references_and_values_alone():
    schema = {"$ref": "#/$defs/show_logs", "$defs": {"show_logs": JOB}}
    tools = [{"name": "show_logs", "parameters": schema}, {"name": "send_invoice"}]
    as_value = task("a", "Logs of send_invoice", "show_logs", arguments={"job": "send_invoice"})
    plain = task("b", "Again") | {"history": [{"user": "Hi", "answer": "I have show_logs."}]}
    level = names.names({"tools": tools, "tasks": [as_value, plain]})["opaque"]
    assert level["tools"][0]["parameters"] == schema
    assert [one["id"] for one in level["tasks"]] == ["b"]
    assert "show_logs" not in json.dumps(level["tasks"])


def test_a_required_argument_that_a_task_calls_optional_can_be_nested():
    tasks = [task("a", "Logs", "show_logs", arguments={"job": {"$optional": "x"}})]
    suite = {"name": "s", "tools": [{"name": "show_logs", "parameters": JOB}], "tasks": tasks}
    (nested,) = parameters.shape(suite).values()
    check_suite(SuiteSpec.model_validate(nested))
    assert nested["tasks"][0]["expect"]["calls"][0]["arguments"] == {"request": {"job": "x"}}


def test_what_only_a_real_tool_knows_is_not_made_up():
    real = {"name": "show_logs", "parameters": JOB, "execution": {"name": "x", "timeout_s": 1}}
    call = {"arguments": {"job": "x"}}
    tasks = [task("a", "x", "show_logs", **call), task("b", "Hello")]
    with pytest.raises(NotApplicableError, match="simulated result"):
        examples.examples({"name": "s", "tools": [real], "tasks": tasks})
    tasks = [task("a", "x", "show_logs", **call, first_try={"job": "y"})]
    with pytest.raises(NotApplicableError, match="no recovery task"):
        wording.errors({"name": "s", "tools": [real], "tasks": tasks})
