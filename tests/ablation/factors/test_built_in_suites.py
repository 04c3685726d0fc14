"""Each factor, on each built-in suite: still solvable, and nothing but its own thing changed."""

import asyncio
import functools
import json
import re

import pytest

from bench.ablation.factors import BUILT_IN, names, tool_count, wording
from bench.ablation.variants import Ablation
from bench.helpers import schemas
from bench.players.conversation import Budget
from bench.players.loop import play
from bench.players.solver import perfect
from bench.scoring import score
from bench.strategies.registry import load_strategy
from bench.suites.case import cases_of
from bench.suites.loading import load_suite
from tests.support.episodes import Canned, judge, reply_of
from tests.support.running import run_on
from tests.support.scripted import Scripted, write

SUITES = ["weather", "weather-zh", "orders", "hotel", "stocks"]
load = functools.cache(load_suite)


@functools.cache
def variants(suite, factor):
    return {v.variant.rpartition("=")[2]: v for v in Ablation(factor)([load(suite)], None)}


def requests_of(case):
    """Those that a perfect model is sent under `native`. It must succeed."""
    model = Canned(reply_of(write(move, "native")) for move in perfect(case))
    episode = asyncio.run(play(case, load_strategy("native"), model, Budget(12, temperature=0)))
    assert score(case, episode).failure is None, (case.variant, case.spec.id)
    return model.requests


def definitions(request):
    return {tool["function"]["name"]: tool["function"] for tool in request.tools}


def without(keys, tools):
    tools = json.loads(json.dumps(tools))
    for tool in tools:
        for part in (tool["function"], *schemas.walk(tool["function"]["parameters"])):
            for key in keys:
                part.pop(key, None)
    return tools


def same_descriptions_aside(level, old, new):
    assert new.messages == old.messages
    assert without(["description"], new.tools) == without(["description"], old.tools)
    for name, tool in definitions(new).items():
        assert definitions(old)[name]["description"].startswith(tool["description"])
        assert bool(tool["description"]) == (level != "none")
        assert len(re.findall(r"\. [A-Z]|。.", tool["description"])) == 0
    assert ('"description": "' in json.dumps([t["function"]["parameters"] for t in new.tools])) == (
        level != "none"
    )


def same_names_aside(level, old, new):
    renamed = dict(zip(definitions(old), definitions(new), strict=True))
    assert level != "opaque" or all(re.fullmatch(r"tool_\d+", name) for name in renamed.values())
    assert not any(name.startswith("get_") for name in renamed.values())
    for before, after in zip(old.tools, new.tools, strict=True):
        assert without(["name", "description"], [before]) == without(
            ["name", "description"], [after]
        )
    sent = json.dumps([new.messages, new.tools])
    assert not [name for name in renamed if "_" in name and renamed[name] != name and name in sent]
    assert [m["role"] for m in new.messages] == [m["role"] for m in old.messages]


def same_constraints_aside(level, old, new):
    keys = ["enum", "minimum", "maximum", "exclusiveMinimum", "pattern", "format"]
    keys += ["minLength", "maxLength", "minItems", "maxItems", "multipleOf"]
    assert new.messages == old.messages and without(keys, new.tools) == new.tools
    prose = ["description"] if level == "prose" else []
    assert without(prose, new.tools) == without(keys + prose, old.tools)
    for name, tool in definitions(old).items() if level == "prose" else ():
        for parameter, schema in tool["parameters"]["properties"].items():
            said = definitions(new)[name]["parameters"]["properties"][parameter]["description"]
            assert all(str(value) in said for value in schema.get("enum", ()))


def same_shape_aside(_, old, new):
    assert new.messages[:2] == old.messages[:2]
    for name, tool in definitions(old).items():
        nested = {"type": "object", "properties": {"request": tool["parameters"]}}
        parameters = nested | {"required": ["request"]}
        wanted = tool | {"parameters": parameters} if tool["parameters"]["properties"] else tool
        assert definitions(new)[name] == wanted


def same_errors_aside(level, old, new):
    assert new.tools == old.tools
    hidden = '{"error": "Error 500"}' if level == "opaque" else "{}"
    for before, after in zip(old.messages, new.messages, strict=True):
        is_error = before["role"] == "tool" and before["content"].startswith('{"error"')
        assert after == (before | {"content": hidden} if is_error else before)


def same_count_aside(level, old, new):
    assert new.messages[:2] == old.messages[:2]
    kept = [name for name in definitions(new) if name in definitions(old)]
    assert [definitions(new)[name] for name in kept] == [
        tool for name, tool in definitions(old).items() if name in kept
    ]
    assert level == "50-routed" or new.messages == old.messages


def same_order_aside(_, old, new):
    assert new.messages == old.messages and definitions(new) == definitions(old)


def same_examples_aside(_, old, new):
    tails = (json.dumps(one.messages[1 - len(old.messages) :]) for one in (old, new))
    assert new.tools == old.tools and len({re.sub(r"call\d+", "", tail) for tail in tails}) == 1
    assert new.messages[0]["content"].startswith(old.messages[0]["content"])
    assert sum("tool_calls" in m for m in new.messages[: 1 - len(old.messages)]) >= 3


def same_parallel_calls_aside(_, old, new):
    assert (old.parallel_tool_calls, new.parallel_tool_calls) == (None, False)
    assert new.tools == old.tools and new.messages[1] == old.messages[1]
    assert new.messages[0]["content"].startswith(old.messages[0]["content"] + " Make one call")


def same_temperature_aside(level, old, new):
    assert (new.messages, new.tools, new.temperature) == (old.messages, old.tools, float(level))


ONLY_CHANGE = {
    "descriptions": same_descriptions_aside,
    "names": same_names_aside,
    "constraints": same_constraints_aside,
    "shape": same_shape_aside,
    "errors": same_errors_aside,
    "tool-count": same_count_aside,
    "tool-order": same_order_aside,
    "examples": same_examples_aside,
    "parallel-calls": same_parallel_calls_aside,
    "temperature": same_temperature_aside,
}


@pytest.mark.parametrize("factor", BUILT_IN)
@pytest.mark.parametrize("suite", SUITES)
def test_a_perfect_model_passes_every_level_and_only_the_factor_changes(suite, factor):
    levels = dict(variants(suite, factor))
    before = [requests_of(case) for case in cases_of(levels.pop("original"))]
    for level, variant in levels.items():
        after = [requests_of(case) for case in cases_of(variant)]
        assert after != before
        for old, new in zip(before, after, strict=True):
            ONLY_CHANGE[factor](level, old[-1], new[-1])
            assert factor == "temperature" or new[-1].temperature == 0


@pytest.mark.parametrize("factor", ["names", "shape", "examples", "parallel-calls", "tool-count"])
def test_a_variant_works_under_every_strategy_through_the_sdk(serve, factor, monkeypatch):
    *_, variant = variants("weather", factor).values()
    monkeypatch.setattr("bench.runs.plan.load_suite", lambda _: variant)
    strategies = "react,json,structured,native-strict,code,intent"
    run = run_on(serve(Scripted(variant)), "weather", strategy=strategies, limit=9)
    assert len(run.episodes) >= 54 and run.episodes["success"].all()


@pytest.mark.parametrize("suite", SUITES)
def test_each_count_is_exact_and_holds_the_smaller_ones(suite):
    levels = variants(suite, "tool-count")
    offered = {n: [{t.name for t in c.tools} for c in cases_of(levels[n])] for n in ("15", "50")}
    for few, many in zip(offered["15"], offered["50"], strict=True):
        assert (len(few), len(many)) == (15, 50) and few < many
    assert "5" not in levels or min(len(case.tools) for case in cases_of(levels["5"])) == 5


def test_a_routed_tool_does_not_exist_until_it_is_loaded():
    case = cases_of(variants("weather", "tool-count")["50-routed"])[0]
    first, second, _ = requests_of(case)
    assert list(definitions(first)) == ["load_tools"] and len(second.tools) == 7
    assert judge(case, *perfect(case)[1:])["failure"] == "hallucinated_tool"


def test_no_distractor_is_from_a_topic_of_the_suite():
    suite = {"name": "s", "tools": [{"name": "playSong", "description": "Play a song."}]}
    levels = tool_count.tool_count(suite | {"tasks": [{"user": "?", "expect": {"calls": []}}]})
    assert "search_songs" not in json.dumps(levels) and "find_recipe" in json.dumps(levels)


def test_a_hidden_constraint_is_still_checked():
    case = cases_of(variants("weather", "constraints")["none"])[0]
    call = ("get_weather", {"city": "Paris", "unit": "kelvin"})
    assert judge(case, [call], "11")["arguments_valid"] is False


def test_nesting_keeps_wrong_values_wrong_and_defaults_optional():
    case = next(
        c
        for c in cases_of(variants("weather", "shape")["nested"])
        if "fahrenheit" in str(c.spec.expect.calls)
    )
    ((name, arguments), *_), *rest = perfect(case)
    flat = arguments["request"]
    assert flat["unit"] == "fahrenheit"
    for wrong in (flat, {"request": flat | {"unit": "celsius"}}, {"request": flat | {"city": "?"}}):
        assert judge(case, [(name, wrong)], *rest)["success"] is False


def test_tools_are_shuffled_anew_for_each_request_and_alike_on_a_rerun():
    case = next(
        c for c in cases_of(variants("weather", "tool-order")["shuffled"]) if "chain" in c.spec.tags
    )
    orders = [tuple(definitions(request)) for request in requests_of(case)]
    assert len(set(orders)) == 3 and orders == [tuple(definitions(r)) for r in requests_of(case)]


def test_a_second_call_in_a_reply_is_refused_one_at_a_time():
    levels = variants("weather", "parallel-calls")
    both, *rest = perfect(cases_of(levels["original"])[0])
    assert judge(cases_of(levels["one-at-a-time"])[0], both, *rest)["failure"] == "missing_call"


@pytest.mark.parametrize("suite", SUITES)
def test_no_example_is_a_scored_task(suite):
    cases = cases_of(variants(suite, "examples")["few"])
    shown = {earlier.user for earlier in cases[0].task.history[:3]}
    assert len(shown) == 3 and not shown & {case.task.user for case in cases}


def test_a_text_convention_does_not_give_a_swallowed_error_away(tmp_path):
    case = cases_of(variants("weather", "errors")["swallowed"])[0]
    model = Canned([reply_of({"content": "Final Answer: ?"})])
    (tmp_path / "react.jinja").write_text("{% set after_results %}Go on.{% endset %}")
    asyncio.run(play(case, load_strategy("react", tmp_path), model, Budget()))
    assert model.requests[0].messages[-1]["content"] == "Observation: {}\nGo on."


def test_nouns_stay_distinct():
    written = [
        "get_order",
        "cancelOrder",
        "cancel_order",
        "order",
        "search",
        "api.get_user",
        "settle",
    ]
    tools = [{"name": name} for name in written]
    level = names.names({"tools": tools, "tasks": []})["noun-only"]
    nouns = ["order_2", "Order", "order_3", "order", "search", "api.user", "settle"]
    assert [tool["name"] for tool in level["tools"]] == nouns


@pytest.mark.parametrize(
    ("written", "first"),
    [
        ("Finds it. Not for others.", "Finds it."),
        ("A city, e.g. Paris. Not a country.", "A city, e.g. Paris."),
        ("Up to 2.5 kg in the U.S. Post", "Up to 2.5 kg in the U.S. Post"),
        ("查询天气。不用于过去。", "查询天气。"),
        ("Finds it\n\nArgs: none", "Finds it"),
    ],
)
def test_a_first_sentence_ends_where_a_reader_would_end_it(written, first):
    levels = wording.descriptions({"tools": [{"description": written}], "tasks": []})
    assert levels["first-sentence"]["tools"][0]["description"] == first
