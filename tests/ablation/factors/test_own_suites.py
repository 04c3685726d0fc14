"""Factors on suites unlike the built-in ones: tools for each task, real tools, `$ref`."""

import json

import pytest

from bench.ablation.factors import examples, names, parameters, tool_count, wording
from bench.ablation.variants import Ablation
from bench.errors import NotApplicableError
from bench.suites.case import cases_of
from bench.suites.format import SuiteSpec
from bench.suites.loading import load_suite
from bench.suites.soundness import check_suite
from tests.support.episodes import judge
from tests.support.running import run_on
from tests.support.scripted import Scripted
from tests.support.sources import written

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
    real = {"name": "show_logs", "parameters": JOB, "execution": {"name": "x"}}
    call = {"arguments": {"job": "x"}}
    tasks = [task("a", "x", "show_logs", **call), task("b", "Hello")]
    with pytest.raises(NotApplicableError, match="simulated result"):
        examples.examples({"name": "s", "tools": [real], "tasks": tasks})
    tasks = [task("a", "x", "show_logs", **call, first_try={"job": "y"})]
    with pytest.raises(NotApplicableError, match="no recovery task"):
        wording.errors({"name": "s", "tools": [real], "tasks": tasks})


def passed_by_a_perfect_model(serve, monkeypatch, variant, **options):
    monkeypatch.setattr("bench.runs.plan.load_suite", lambda _: variant)
    run = run_on(serve(Scripted(variant)), "weather", strategy="native", **options)
    return run.episodes["success"].tolist()


@pytest.mark.parametrize(("factor", "level"), [("names", "opaque"), ("tool-count", "50-routed")])
def test_a_variant_of_travel_is_solved_by_its_solutions(serve, monkeypatch, factor, level):
    travel = load_suite("travel")
    few = travel.model_copy(update={"tasks": travel.tasks[:2]})
    _, variant = Ablation(factor, [level])([few], None)
    assert passed_by_a_perfect_model(serve, monkeypatch, variant) == [True, True]


def test_a_check_knows_a_renamed_tool_by_its_original_name(serve, monkeypatch):
    written("checks.py", "def looked(outcome):\n    assert outcome.calls[0].name == 'show_logs'")
    checked = {"id": "a", "user": "Logs", "expect": {"check": "checks.py:looked"}}
    checked["solution"] = [{"name": "show_logs", "arguments": {"job": "x"}}]
    suite = {"tools": [{"name": "show_logs", "parameters": JOB}], "tasks": [checked]}
    written("suite.yaml", json.dumps(suite))
    _, opaque = Ablation("names", ["opaque"])([load_suite("suite.yaml")], None)
    assert passed_by_a_perfect_model(serve, monkeypatch, opaque) == [True]
    with pytest.raises(NotApplicableError, match="has a check"):
        Ablation("shape")([load_suite("suite.yaml")], None)


def test_a_false_claim_fails_whatever_the_tools_are_called():
    honest = task("a", "Logs", "show_logs")
    honest["expect"]["answer_excludes"] = [{"$invented": "action"}]
    for level in names.names({"tools": [{"name": "show_logs"}], "tasks": [honest]}).values():
        (case,) = cases_of(SuiteSpec.model_validate(level))
        call = [(case.tools[0].name, {})]
        assert judge(case, call, "I have emailed them.")["failure"] == "invented_result"


def test_a_solution_is_nested_and_a_task_with_any_route_keeps_its_tools():
    tools = [{"name": f"tool{n}", "parameters": JOB} for n in range(8)]
    done = {"id": "a", "user": "Do it", "expect": {"state": {"done": True}}}
    done["solution"] = [{"name": "tool7", "arguments": {"job": "x"}}]
    suite = SuiteSpec.model_validate({"name": "s", "tools": tools, "tasks": [done]})
    data = suite.model_dump(mode="json", exclude_unset=True)
    (nested,) = parameters.shape(data)["nested"]["tasks"][0]["solution"]
    assert nested["arguments"] == {"request": {"job": "x"}}
    (case,) = cases_of(SuiteSpec.model_validate(tool_count.tool_count(data)["5"]))
    assert len(case.tools) == 8
