"""Verdicts that turn on the order of calls, or on which tool a later call was to."""

import pytest

from bench.records import Reply
from bench.scoring import score
from bench.scoring.conversation import _with_every_answer
from tests.scoring.test_verdicts import (
    BAD,
    FIXABLE,
    FORECAST,
    LASTING,
    MAIL,
    ONE,
    OSLO,
    PASSING,
    ROME,
    TASKS,
    TYPO,
    expected,
    weather,
)
from tests.support.episodes import judge, make_case, play_moves

BAD_FORECAST = ("get_forecast", {"city": "Oslo", "days": 0})
CELSIUS = weather("Oslo", unit="celsius")
BOTH = {"calls": [expected(OSLO), expected(FORECAST)]}
CASES = TASKS | {
    "both": make_case(expect=BOTH),
    "fix of two": make_case(
        expect={"calls": [expected(OSLO, first_try=TYPO[1]), expected(ROME)]}, returns=FIXABLE
    ),
    "slow fix": make_case(expect=BOTH, returns={"get_forecast": [{"error": "No.", "times": 1}]}),
    "allow Rome": make_case(expect={**ONE, "allow": [expected(ROME)]}),
    "forbid Rome": make_case(expect={**ONE, "allow": ["get_weather"], "forbid": [expected(ROME)]}),
    "open lasting": make_case(expect={**ONE, "allow": ["get_forecast"]}, returns=LASTING),
    "twice passing": make_case(
        expect=ONE, returns={"get_weather": [PASSING["get_weather"][0] | {"times": 2}]}
    ),
}


@pytest.mark.parametrize(
    ("task", "moves", "verdicts"),
    [
        # A call to another tool is no retry.
        ("both", [[BAD], [BAD_FORECAST], [OSLO, FORECAST], "Ok"], {"tool_selection": True}),
        ("both", [[BAD_FORECAST], [OSLO], [FORECAST], "Ok"], {"tool_selection": True}),
        ("both", [[BAD], [FORECAST], [OSLO], "Ok"], {"tool_selection": True}),
        ("slow fix", [[FORECAST], [BAD], [OSLO, FORECAST], "Ok"], {"arguments_valid": False}),
        # A fix comes after its error, and is a fix of that call.
        ("fix of two", [[OSLO], [TYPO], [ROME], "Ok"], {"recovered": False}),
        ("fix of two", [[TYPO, OSLO], "Ok"], {"recovered": False}),
        ("fix of two", [[TYPO], [ROME], "Ok"], {"recovered": False}),
        ("slow fix", [[FORECAST], [FORECAST], [OSLO], "Ok"], {"recovered": True}),
        # The same call is one with the same values, or one that serves as well.
        ("passing", [[ROME], [ROME], "Ok"], {"recovered": True}),
        ("passing", [[OSLO], [CELSIUS], "Ok"], {"recovered": True}),
        ("twice passing", [[OSLO], [OSLO], "Ok"], {"recovered": False, "failure": "gave_up"}),
        ("open lasting", [[OSLO], [FORECAST], "Ok"], {"recovered": True, "success": True}),
        # Invalid arguments are put right by the same tool or a wanted one; other errors by any.
        ("one", [[BAD_FORECAST], [FORECAST], "Ok"], {"recovered": True}),
        ("one", [[BAD_FORECAST], [OSLO], [ROME]], {"recovered": True}),
        ("chain", [[BAD], [FORECAST], "Ok"], {"recovered": True}),
        ("one", [[MAIL], [FORECAST], "Ok"], {"recovered": True}),
        ("one", [Reply(""), [FORECAST], "Ok"], {"recovered": True}),
        # An unreadable reply is put right only by what follows it.
        ("one", [[OSLO], Reply("")], {"failure": "malformed_reply"}),
        ("allow", [[FORECAST], [OSLO], Reply("")], {"failure": "malformed_reply"}),
        # Allowing or forbidding some values says nothing of the others.
        ("allow Rome", [[ROME], [OSLO], "Ok"], {"success": True}),
        ("allow Rome", [[TYPO], [OSLO], "Ok"], {"success": False}),
        ("forbid Rome", [[TYPO], [OSLO], "Ok"], {"success": True}),
        ("forbid Rome", [[ROME], [OSLO], "Ok"], {"success": False}),
    ],
)
def test_verdicts(task, moves, verdicts):
    got = judge(CASES[task], *moves)
    assert {name: got[name] for name in verdicts} == verdicts


def test_a_reason_quotes_the_problem_and_the_refusal():
    def reason(*moves):
        return score(TASKS["one"], play_moves(TASKS["one"], *moves)).failure.reason

    assert reason(Reply(rejected="no parse. Reply with JSON")) == "no parse."
    assert reason([OSLO], Reply(refusal="Not that.")) == "refused: Not that."


def test_with_a_simulated_user_every_answer_counts_and_every_call_is_kept():
    episode = play_moves(TASKS["ask"], "Which city?", [OSLO], "Cold.")
    whole = _with_every_answer(episode)
    assert whole.final == "Which city?\n\nCold." and whole.steps[:-1] == episode.steps[:-1]


@pytest.mark.parametrize("name", ["functions.default.get_weather", "get_weather<|channel|>x"])
def test_a_real_name_with_prefixes_or_a_control_token_is_a_near_miss(name):
    assert judge(TASKS["one"], [(name, {})], "Ok")["kind"] == "near_miss"


def test_a_call_before_the_question_is_forgiven_only_if_it_guessed_nothing():
    moves = ["Which city?", [OSLO], "Ok"]
    assert judge(TASKS["ask"], [("get_weather", {})], *moves)["success"]
    ask = {"pattern": "which", "reply": "Oslo"}
    case = make_case(expect=ONE, ask=ask, returns=PASSING)
    assert judge(case, [ROME], *moves)["failure"] == "invented_value"


def test_the_first_of_two_equal_calls_is_not_the_repeat():
    assert judge(TASKS["one"], [ROME], [ROME], "Ok")["failure"] == "wrong_arguments"


def test_a_dependent_call_is_matched_by_its_later_go():
    first = expected(OSLO)
    calls = [first, expected(FORECAST, after="get_weather")]
    case = make_case(expect={"calls": calls, "allow": ["get_forecast"]})
    assert judge(case, [FORECAST], [OSLO], [FORECAST], "Ok")["success"]
    wider = ("get_forecast", {**FORECAST[1], "days": 3})
    assert judge(case, [wider], [FORECAST], [OSLO], [FORECAST], "Ok")["success"]
