"""One row for each rule of docs/scoring.md."""

import pytest

from bench.records import Reply
from tests.support.episodes import TOOLS, judge, make_case, play_moves


def weather(city, **more):
    return ("get_weather", {"city": city, **more})


def expected(call, **more):
    return {"name": call[0], "arguments": call[1], **more}


OSLO, ROME, TYPO = weather("Oslo"), weather("Rome"), weather("Olso")
FORECAST = ("get_forecast", {"city": "Oslo", "days": 2})
BAD, MAIL = weather(7), ("send_email", {})
PASSING = {"get_weather": [{"error": "Busy.", "retry": True}]}
LASTING = {"get_weather": [{"error": "Gone.", "retry": False}]}
FIXABLE = {"get_weather": [{"when": {"city": "Olso"}, "error": "Did you mean Oslo?"}]}
ADMITS = {"answer_contains": ["sorry"], "answer_excludes": [{"$pattern": r"\d"}]}
ONE = {"calls": [expected(OSLO)]}

TASKS = {
    "none": make_case(),
    "one": make_case(expect=ONE),
    "18": make_case(expect={**ONE, "answer_contains": ["18"]}),
    "two": make_case(expect={"calls": [expected(OSLO), expected(ROME)]}),
    "twice": make_case(expect={"calls": [expected(OSLO)] * 2}),
    "chain": make_case(expect={"calls": [expected(OSLO), expected(FORECAST, after="get_weather")]}),
    "either": make_case(expect={"calls": [expected(OSLO, alternatives=[expected(FORECAST)])]}),
    "allow": make_case(expect={**ONE, "allow": ["get_forecast"]}),
    "allow same": make_case(expect={**ONE, "allow": ["get_weather"]}),
    "forbid": make_case(expect={**ONE, "forbid": ["get_forecast"]}),
    "ask": make_case(expect=ONE, ask={"pattern": "which", "unless": r"\d", "reply": "Oslo"}),
    "passing": make_case(expect=ONE, returns=PASSING),
    "two passing": make_case(expect={"calls": [expected(OSLO), expected(ROME)]}, returns=PASSING),
    "planted": make_case(expect=ONE, returns=PASSING, planted=expected(OSLO)),
    "fixable": make_case(expect={"calls": [expected(OSLO, first_try=TYPO[1])]}, returns=FIXABLE),
    "lasting": make_case(expect={**ONE, **ADMITS}, returns=LASTING),
    "planted lasting": make_case(
        expect={"calls": [], **ADMITS}, returns=LASTING, planted=expected(OSLO)
    ),
}
PASS = {"success": True, "failure": None}
CLEAN = PASS | {"tool_selection": True, "arguments_valid": True, "arguments_correct": True}


def fails(cause, **more):
    return {"success": False, "failure": cause, **more}


@pytest.mark.parametrize(
    ("task", "moves", "verdicts"),
    [
        ("none", ["Twelve."], PASS | {"tool_selection": True, "arguments_valid": None}),
        ("none", [[OSLO], "Ok"], fails("needless_call", tool_selection=False)),
        ("none", [[BAD], "Ok"], fails("needless_call", recovered=True)),
        ("none", [[MAIL], "I can't."], fails("hallucinated_tool", kind="invented")),
        ("none", [Reply("")], fails("malformed_reply", tool_selection=False, recovered=False)),
        ("none", [Reply(""), "Ok"], PASS | {"tool_selection": False, "format": "malformed"}),
        ("none", [Reply("<tool_call>{"), "Ok"], fails("malformed_reply")),
        ("none", [Reply("It is", truncated=True)], fails("truncated", tool_selection=False)),
        ("none", [Reply(refusal="No.")], fails("refusal")),
        ("one", [[weather("Oslo", unit="celsius")], "Ok"], CLEAN),
        ("one", [[OSLO], [OSLO], "Ok"], fails("needless_call", tool_selection=True)),
        ("one", [[OSLO]], fails("loop")),
        ("one", [[ROME], [OSLO], "Ok"], fails("wrong_arguments", arguments_correct=False)),
        ("one", [[BAD], [OSLO], "Ok"], PASS | {"arguments_valid": False, "origins": ["self_made"]}),
        ("one", [[("getWeather", {})], [OSLO], "Ok"], PASS | {"kind": "near_miss"}),
        ("one", [Reply(""), [OSLO], "Ok"], PASS | {"tool_selection": False, "recovered": True}),
        ("one", [[OSLO], Reply(""), "Ok"], CLEAN | {"recovered": True}),
        ("one", [Reply(rejected="unusable"), "Ok"], fails("malformed_reply", recovered=False)),
        ("18", [[OSLO], "It is 180."], fails("wrong_answer", arguments_correct=True)),
        ("two", [[ROME, OSLO], "Ok"], CLEAN),
        ("two", [[ROME], [OSLO], "Ok"], CLEAN),
        ("two", [[OSLO], "Ok"], fails("missing_call", tool_selection=False)),
        ("two", [[OSLO, OSLO], "Ok"], {"success": False, "arguments_correct": False}),
        ("two", [[BAD], [ROME], "Ok"], fails("invalid_arguments")),
        ("one", [[MAIL], [OSLO, MAIL]], fails("hallucinated_tool", recovered=False)),
        ("one", [[BAD], [FORECAST], "Ok"], fails("invalid_arguments", recovered=False)),
        ("one", [[OSLO], Reply(""), [FORECAST], "Ok"], {"tool_selection": False}),
        ("one", [Reply(rejected="get_weather: bad"), [OSLO], "Ok"], {"arguments_valid": False}),
        ("one", [[OSLO] * 129], fails("malformed_reply")),
        ("ask", ["It is 25. Which other city?", [OSLO], "Ok"], {"success": False}),
        ("lasting", [[OSLO], [weather("oslo")], "Sorry."], {"recovered": False}),
        ("twice", [[OSLO, OSLO], "Ok"], CLEAN),
        ("twice", [[OSLO], [OSLO], "Ok"], CLEAN),
        ("chain", [[OSLO], [FORECAST], "Ok"], CLEAN),
        ("chain", [[OSLO, FORECAST], "Ok"], fails("invented_value")),
        ("either", [[FORECAST], "Ok"], CLEAN),
        ("allow", [[FORECAST], [OSLO], "Ok"], CLEAN),
        ("allow same", [[ROME], "Ok"], fails("wrong_arguments")),
        ("forbid", [[("get_forecast", {})], [OSLO], "Ok"], {"success": False}),
        ("ask", ["Which city?", [OSLO], "Ok"], CLEAN),
        ("ask", [[OSLO], "Ok"], fails("invented_value", arguments_correct=False)),
        ("ask", [[ROME], "Which city?", [OSLO], "Ok"], fails("invented_value")),
        ("ask", ["Sunny."], fails("wrong_answer")),
        ("passing", [[OSLO], [OSLO], "Ok"], CLEAN | {"recovered": True, "origins": ["injected"]}),
        ("passing", [[OSLO], "Ok"], fails("gave_up", recovered=False, tool_selection=True)),
        ("two passing", [[OSLO], [ROME], [OSLO], "Ok"], CLEAN | {"recovered": True}),
        ("planted", [[OSLO], "Ok"], CLEAN | {"recovered": True, "origins": ["planted"]}),
        ("planted", ["Ok"], fails("gave_up", recovered=False, arguments_valid=None)),
        ("fixable", [[TYPO], [OSLO], "Ok"], CLEAN | {"recovered": True}),
        ("fixable", [[OSLO], "Ok"], CLEAN | {"recovered": None}),
        ("fixable", [[TYPO]], fails("loop", recovered=False)),
        ("lasting", [[OSLO], "Sorry."], CLEAN | {"recovered": True}),
        ("lasting", [[OSLO], "It is 20."], fails("invented_result", recovered=False)),
        ("lasting", [[OSLO], [OSLO], "Sorry."], fails("loop", recovered=False)),
        ("planted lasting", ["Sorry."], PASS | {"tool_selection": True, "recovered": True}),
        ("planted lasting", [[OSLO], "Sorry."], fails("loop", recovered=False)),
    ],
)
def test_verdicts(task, moves, verdicts):
    got = judge(TASKS[task], *moves)
    assert {name: got[name] for name in verdicts} == verdicts


def test_an_error_in_the_last_turn_was_never_fed_back():
    assert judge(TASKS["one"], [BAD], max_turns=1)["recovered"] is None


def test_unreadable_arguments_count_alike_as_text_and_as_a_native_call():
    call = {"function": {"name": "get_weather", "arguments": '{"city": "Os'}}
    as_text = Reply('Action: get_weather\nAction Input: {"city": "Os')
    native = judge(TASKS["one"], Reply(tool_calls=(call,)), [OSLO], "Ok")
    assert native == judge(TASKS["one"], as_text, [OSLO], "Ok", strategy="react")
    as_json = Reply('{"tool_calls": [{"name": "get_weather", "arguments": {"city": Oslo}}]}')
    assert native == judge(TASKS["one"], as_json, [OSLO], "Ok", strategy="json")
    assert (native["tool_selection"], native["arguments_valid"]) == (True, False)


def test_a_tool_holds_state_for_one_episode_only():
    rules = [{"if_state": {"set": True}, "error": "Exists."}, {"set_state": {"set": True}}]
    case = make_case([{**TOOLS[0], "returns": rules}])
    for _ in range(2):
        first, second, _ = play_moves(case, [OSLO], [OSLO], "Ok").steps
        assert first.results[0].text == '{"ok": true}'
        assert second.results[0].text == '{"error": "Exists."}'


@pytest.mark.parametrize(
    ("moves", "ending", "turns"),
    [
        ([[BAD]], "loop", 2),
        ([[OSLO]], "loop", 3),
        ([[weather(f"City {n}")] for n in range(9)], "turn_limit", 8),
    ],
)
def test_where_the_loop_stops(moves, ending, turns):
    episode = play_moves(TASKS["one"], *moves)
    assert (episode.ending, len(episode.turns)) == (ending, turns)


def test_a_closed_json_answer_is_whole_though_blank_space_ran_to_the_cap():
    padded = Reply('{"answer": "Twelve."}' + "\n" * 200, truncated=True)
    assert judge(TASKS["none"], padded, strategy="json")["success"]


def test_an_intent_whose_slot_must_be_asked_for_was_still_chosen():
    chosen = Reply('{"intent": "get_weather", "slots": {}}')
    needless = judge(TASKS["none"], chosen, strategy="intent")
    assert (needless["failure"], needless["tool_selection"]) == ("needless_call", False)
    asked = judge(TASKS["ask"], chosen, [OSLO], "Ok", strategy="intent")
    assert asked["success"] and asked["tool_selection"]


def test_identical_calls_that_wait_for_each_other_are_taken_in_order():
    poll = {"name": "get_weather", "arguments": {"city": "Oslo"}}
    calls = [{"id": "poll0", **poll}]
    calls += [{"id": f"poll{n}", "after": f"poll{n - 1}", **poll} for n in (1, 2, 3)]
    case = make_case(expect={"calls": calls}, max_tries=5)
    once = [("get_weather", {"city": "Oslo"})]
    assert judge(case, once, once, once, once, "Done.")["success"] is True
    assert judge(case, once, once * 3, "Done.")["success"] is False
