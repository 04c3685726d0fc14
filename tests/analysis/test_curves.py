"""Any suite whose tags hold a dial and a level gets curves, in which no limit is a failure."""

import json
import math
from pathlib import Path

import pytest

import bench
from bench.domains import stress
from bench.errors import InputError
from bench.players.solver import perfect
from tests.support.loopback import Response, completion
from tests.support.running import cli, run_on
from tests.support.scripted import Scripted, convention_of
from tests.support.sources import written

LEVELS = (1, 2, 4, 8)
AT_THE_TOP = ["basket-8-0", "basket-8-1", "basket-8-2"]
ADD = {"name": "add", "parameters": {"properties": {"item": {"type": "string"}}}}


def basket(level, number, tags=None):
    """Each call waits for the one before."""
    calls = [{"name": "add", "arguments": {"item": f"item {n}"}} for n in range(level)]
    return {
        "id": f"basket-{level}-{number}",
        "user": f"Fill basket {number} with {level}.",
        "tags": tags or ["items", f"level-{level}"],
        "expect": {"calls": [calls[0], *(call | {"after": "add"} for call in calls[1:])]},
    }


@pytest.fixture
def suite():
    tasks = [basket(level, number) for level in LEVELS for number in range(3)]
    tasks += [basket(1, 8, ["plain"]), basket(8, 9, ["items"])]
    return written("shop.yaml", json.dumps({"tools": [ADD], "max_turns": 12, "tasks": tasks}))


def breaking_at(level):
    return lambda case: perfect(case) if len(case.spec.expect.calls) < level else ["No."]


def but_for_8(suite, answer, after_replies=0):
    """A perfect model, whose server answers otherwise at the top level."""
    model = Scripted(suite)

    def reply(received):
        messages = received.body["messages"]
        is_late = sum(message["role"] == "assistant" for message in messages) >= after_replies
        return answer if is_late and "with 8." in str(messages) else model(received)

    return reply


def points(run):
    return run.breaking_points().set_index("strategy").to_dict("index")


def test_each_strategy_gets_its_own_point_and_curve(serve, suite):
    scripts = {"react": breaking_at(4), "json": breaking_at(1), "native": perfect}
    models = {name: Scripted(suite, script) for name, script in scripts.items()}
    server = serve(lambda received: models[convention_of(received.body)](received))
    run = run_on(server, suite, strategy=list(scripts), repeats=2, temperature=1)
    found = points(run)
    assert {name: (one["verdict"], one["n"]) for name, one in found.items()} == {
        "react": ("reached", 12),
        "json": ("below the lowest level", 12),
        "native": ("not reached", 12),
    }
    assert found["react"]["low"] <= 2 < found["react"]["level"] < 4 <= found["react"]["high"]
    react = run.curves().query("strategy == 'react'")
    assert react[["dial", "level", "rate", "n"]].to_numpy().tolist() == [
        ["items", level, float(level < 4), 3] for level in LEVELS
    ]

    (panel,) = run.plot_curves().axes
    assert [list(line.get_xdata()) for line in panel.lines] == [list(LEVELS)] * 3
    assert [round(y) for y in panel.lines[0].get_ydata()] == [1, 1, 0, 0]
    assert panel.get_legend().get_texts()[2].get_text().startswith("native: not reached [over")
    assert "Breaking points" in run._repr_html_()
    with pytest.raises(InputError, match='Did you mean "items"'):
        run.plot_curves(dial="item")


def test_the_report_draws_the_curves_and_markdown_lists_them(serve, suite):
    run = run_on(serve(Scripted(suite, breaking_at(4))), suite, strategy="native")
    assert (
        cli("report", run.path, "--out", "r.html") == cli("report", run.path, "--out", "r.md") == 0
    )
    page, markdown = (Path(name).read_text("utf-8") for name in ("r.html", "r.md"))
    assert (page.count('<line class="curve"'), page.count('<line class="half"')) == (3, 1)
    assert "| items | 1 | 2 | 4 | 8 |" in markdown
    assert "| native | 3/3 | 3/3 | 0/3 | 0/3 |" in markdown


def refusal(message, param=None):
    return Response({"error": {"message": message, "param": param}}, 400)


CUT = completion('Thought: Next.\nAction: add\nAction Input: {"item": "it', finish="length")
LIMITS = {
    "tools": (refusal("Invalid 'tools': array too long.", "tools"), 0, "native", "array too long"),
    "context": (refusal("The context length is exceeded."), 5, "native", "longer context"),
    "the cap": (CUT, 0, "react", "--max-tokens"),
    "reasoning": (
        completion("<think>" + "Hm. " * 5000, finish="length"),
        0,
        "json",
        "--max-tokens",
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_level_that_a_limit_stops_is_unsupported(serve, suite, limit):
    answer, after_replies, strategy, why = LIMITS[limit]
    run = run_on(serve(but_for_8(suite, answer, after_replies)), suite, strategy=strategy)
    found, top = points(run)[strategy], run.curves().iloc[-1]
    assert (found["verdict"], found["unsupported_from"], found["n"]) == ("not reached", 8, 9)
    assert (top["status"], top["n"]) == ("unsupported", 0) and why in top["limit"]
    assert run.episodes[run.episodes["task_id"].isin(AT_THE_TOP)]["success"].isna().all()


def test_early_failures_do_not_stand_for_a_level_that_the_context_cuts(serve, suite):
    model = but_for_8(suite, refusal("The context length is exceeded."), after_replies=5)
    server = serve(lambda r: completion("No.") if "0 with 8" in str(r.body) else model(r))
    assert points(run_on(server, suite, strategy="native"))["native"]["unsupported_from"] == 8


def test_a_level_with_too_few_turns_is_unsupported(serve, suite):
    run = run_on(serve(Scripted(suite)), suite, strategy="native", max_turns=5)
    assert list(run.curves()["status"]) == ["scored"] * 3 + ["unsupported"]
    assert run.is_complete and set(run.episodes["status"]) == {"scored", "unsupported"}
    assert run.episodes.set_index("task_id")["failure"]["basket-8-9"] == "loop"  # it has no level


@pytest.mark.parametrize("runs_on", ["in words", "in calls"])
def test_a_model_that_runs_on_has_failed(serve, suite, runs_on):
    endless = [[("add", {"item": f"item {n}"})] for n in range(99)]
    model = Scripted(suite, lambda case: endless if "8" in case.task.user else perfect(case))
    if runs_on == "in words":
        model = but_for_8(suite, completion("and " * 2000, finish="length"))
    found = points(run_on(serve(model), suite, strategy="native"))["native"]
    assert found["verdict"] == "reached" and 4 < found["level"] < 8


def test_a_passing_outage_takes_out_only_its_episodes(serve, suite):
    model = Scripted(suite)
    server = serve(lambda r: Response({}, 503) if "0 with 8" in str(r.body) else model(r))
    assert list(run_on(server, suite, strategy="native").curves()["n"]) == [3, 3, 3, 2]


def test_a_strategy_that_the_endpoint_refuses_has_no_point(serve, suite):
    server = serve(lambda _: refusal("Tools are not supported.", "tools"))
    found = points(run_on(server, suite, strategy="native"))["native"]
    assert found["verdict"] == "unsupported" and math.isnan(found["level"])


def test_one_level_is_no_curve(serve, suite):
    run = run_on(serve(Scripted(suite)), suite, strategy="native", tag="level-2")
    assert run.breaking_points().empty and "Breaking points" not in run._repr_html_()
    with pytest.raises(InputError, match="no dial has tasks at two levels"):
        bench.load(run.path).plot_curves()


@pytest.mark.parametrize("strategy", ["json", "native"])
@pytest.mark.parametrize(
    ("times", "indent", "status"),
    [(1, None, "unsupported"), (1, 2, "unsupported"), (4, None, "scored")],
)
def test_a_deep_call_that_runs_on_fails_and_one_that_is_only_cut_does_not(
    serve, strategy, times, indent, status
):
    (task,) = [one for one in stress.tasks(tasks_per_level=1) if one["id"] == "nesting-16-1"]
    (call,) = task["expect"]["calls"]
    if strategy == "json":
        text = json.dumps({"tool_calls": [call] * times}, indent=indent)
        cut = completion(text[:-20], finish="length")
    else:
        arguments = json.dumps(call["arguments"], indent=indent)
        calls = [
            {"id": f"c{n}", "type": "function", "function": call | {"arguments": text}}
            for n, text in enumerate([arguments] * (times - 1) + [arguments[:-20]])
        ]
        cut = completion({"tool_calls": calls}, finish="length")
    run = run_on(serve(lambda _: cut), "stress", strategy=strategy, task=task["id"])
    assert list(run.episodes["status"]) == [status]
    assert not run.episodes["success"].any()
