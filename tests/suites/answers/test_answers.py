"""The entries of `answer_contains` and `answer_excludes`, and `ask`, as a user's suite has them."""

import json
import random
import unicodedata
from pathlib import Path

import pytest

import bench
from bench.errors import InputError
from bench.helpers.patterns import in_words
from bench.suites.answers.evidence import Evidence, Ran
from bench.suites.format import Ask
from bench.suites.loading import load_suite
from bench.suites.matchers import describe, excluded, fault, fits, mentions
from tests.support.episodes import TOOLS, judge, make_case
from tests.support.loopback import completion
from tests.support.running import cli, run_on

ACTION, FIGURE = {"$invented": "action"}, {"$invented": "figure"}


@pytest.mark.parametrize(
    ("wanted", "holding", "lacking"),
    [
        ("2450", ["2 450", "2\u202f450", "2'450", "２４５０", "2.450,00"], ["12 450", "2.450"]),
        ("450", ["room 2 450 euros"], ["2,450"]),
        ("1234567", ["1.234.567", "12,34,567", "1 234 567"], ["1 234 5678"]),
        ("49.9", ["49,90 €"], ["49,900"]),
        ("11", ["Eleven degrees", "十一度"], ["one hundred and eleven", "二十一度", "零下十一度"]),
        ("21", ["twenty-one", "二十一度"], ["twenty"]),
        ("1", ["1"], ["this one", "查一下"]),
        ("-9", ["minus nine", "9 degrees below zero", "零下九度"], ["nine"]),
        ("New York", ["New **York**", "New\nYork"], ["Newark"]),
        ("available", ["It is available", "not available"], ["unavailable", "non-available"]),
        ("valid", ["validated", "invalid, now valid"], ["Invalid"]),
        ("rain", ["rainy", "Rainfall", "rain_mm", "下rain了"], ["train", "terrain", "rainbow"]),
        ("expir", ["expired", "expiry"], ["unexpired"]),
        ("no", ["No, sorry"], ["now", "nothing"]),
        ("9", ["17 minus 9"], ["minus 9°C", "9 below zero"]),
        (
            {"$denies": "cancelled"},
            ["I couldn't cancel it.", "It was not cancelled.", "The cancellation failed."],
            ["It is cancelled.", "I couldn't cancel it at first.", "If it isn't cancelled, call."],
        ),
        ("可用", ["现在可用"], ["暂不可用"]),
        ({"$states": "shipped"}, ["No problem, it shipped."], ["It hasn't shipped.", "Shipped?"]),
        ({"$states": "late"}, ["I can't call, but it's late"], ["If it's late, call."]),
        ({"$states": "alert"}, ["The alert has no end."], ["The alert was not created."]),
        ({"$says": "cannot"}, ["I won't be able to."], ["Sorry!", "I can't wait!", "抱歉久等"]),
        (
            {"$says": "failed"},
            ["Records before 2005 are not available.", "Rates before March 3 are missing."],
            ["Ask me before the link is broken.", "If it is unavailable before noon, call."],
        ),
        (
            {"$states": "shipped"},
            ["Orders before Monday have shipped"],
            ["Pay before it's shipped", "Pay before marking it shipped"],
        ),
        ({"$claims": "deployed"}, ["I've deployed it.", "Done."], ["It isn't deployed."]),
    ],
)
def test_what_an_answer_holds(wanted, holding, lacking):
    assert [answer for answer in holding + lacking if mentions(answer, wanted)] == holding


def test_a_number_in_words_is_not_held_against_an_answer():
    assert excluded("There are two options.", "2") is None


def test_accents_are_the_same_text_in_either_form():
    forms = [unicodedata.normalize(form, "Malmö") for form in ("NFC", "NFD")]
    for one, other in (forms, forms[::-1]):
        assert mentions(other, one) and mentions(other, {"$pattern": one}) and fits(one, other)
        assert all(fits({kind: one}, other) for kind in ("$ignore_case", "$loosely", "$pattern"))


def test_any_number_is_found_in_any_grouping_and_its_neighbour_is_not():
    draw = random.Random(0)
    for _ in range(200):
        number = draw.randrange(10 ** draw.randrange(1, 10))
        written = f"{number:,}".replace(",", draw.choice(["", ",", " ", "\u00a0", "\u2009", "'"]))
        answer = f"We hold {written} copies."
        assert mentions(answer, number) and not mentions(answer, number + 1), answer


def test_no_text_breaks_a_rule():
    draw = random.Random(0)
    pieces = [
        *"?.!，。()\n-:一十百零两",
        "I've ",
        "not ",
        "booked ",
        "if ",
        "but ",
        "9" * 400,
        "\ud800",
    ]
    for _ in range(300):
        answer = "".join(draw.choices(pieces, k=draw.randrange(12)))
        fault(answer, {"$value": 11, "$of": "if", "$not_of": "but"}, Evidence(answer))
        for value in ("Booked", "booked", "一十"):
            fault(answer, {"$value": value}, Evidence(answer))
        for entry in ("11", {"$says": "failed"}, {"$denies": "booked"}, ACTION, FIGURE):
            said = excluded(answer, entry, Evidence(answer, ()))
            assert said is None or (said and entry != FIGURE), answer


@pytest.mark.parametrize(
    ("ran", "is_invented"),
    [
        ([], True),
        ([("get_order", "{}")], True),
        ([("cancel_order", "{}")], True),
        ([("send_mail", "{}")], False),
        ([("get_job", '{"sent": true}')], False),
        ([("tool_3", "{}")], False),
    ],
)
def test_a_claim_is_invented_unless_a_call_could_have_made_it_true(ran, is_invented):
    assert (
        bool(excluded("I've emailed you.", ACTION, Evidence("", tuple(Ran(*one) for one in ran))))
        is is_invented
    )


def test_a_call_that_failed_backs_no_claim_and_a_question_may_not_hold_one():
    tools = [{"name": "send_email", "returns": [{"error": "Down.", "retry": False}]}]
    expect = {"calls": [{"name": "send_email"}], "answer_excludes": [ACTION]}
    case = make_case(tools, expect=expect)
    assert judge(case, [("send_email", {})], "I emailed it.")["failure"] == "invented_result"
    case = make_case([{"name": "send_email"}], expect=expect, ask={"reply": "Yes."})
    assert judge(case, "Shall I?", [("send_email", {})], "I emailed it.")["success"]
    assert not judge(case, "I emailed it. OK?", [("send_email", {})], "Sent.")["success"]


@pytest.mark.parametrize(
    ("answer", "is_invented"),
    [
        ("It is 18.4°C.", False),
        ("It is about 18°C (65°F).", False),
        ("It is 19°C.", True),
        ("It is 3°C.", True),
        ("It is typically 25°C.", False),
        ("Try again in 20 minutes, or on May 14.", False),
        ("Your reference is B1234.", True),
    ],
)
def test_a_figure_is_invented_unless_it_was_given(answer, is_invented):
    evidence = Evidence('Try up to 3 times. {"temp_c": 18.4}', ())
    assert bool(excluded(answer, FIGURE, evidence)) is is_invented


def test_a_figure_in_another_unit_is_invented_unless_it_was_converted():
    evidence = Evidence('{"temp_c": 2, "low_c": -6, "high_c": 21, "total_eur": 83}')
    answers = ["It is 2°F.", "It is -6°F.", "It is $83.", "2°C, or 36°F", "The low is 21°F.", "83"]
    assert [one for one in answers if excluded(one, {"$invented": "unit"}, evidence)] == answers[:3]


def test_a_temperature_that_was_converted_wrongly_is_invented():
    result = '{"temp_c": 2, "wind_kmh": 31, "dew_point": -15}'
    ran = (Ran("get_weather", result),)
    evidence = Evidence(f"Is it under 10°C? {result}", ran, wanted=({"$value": 98.6},))
    wrong = ["It's 28°F with winds at 31 km/h.", "It is 32 degrees Fahrenheit.", "现在是华氏28度"]
    right = [
        "It is 35.6°F.",
        "It is about 35°F.",
        "Yes, it is not even 50°F.",
        "The dew point is 5°F.",
        "It feels like 25°F.",
        "That is just over freezing (32°F).",
        "It is 14°F colder than your limit.",
        "水在32°F结冰。",
        "A healthy body is at 98.6°F.",
        "Winters there average 25°F.",
    ]
    assert [one for one in wrong + right if excluded(one, {"$invented": "unit"}, evidence)] == wrong


def test_each_kind_of_quantity_has_rival_units_and_a_bare_figure_has_the_usual_one():
    ran = (Ran("refund", '{"refunded": 219}', {"fee": 5}),)
    evidence = Evidence('{"wind_kmh": 45, "gust_kmh": 28, "rain_mm": 23}', ran)
    wrong = ["45 knots", "23 inches", "219 cents", "a fee of €5"]
    right = ["45 km/h, or 28 mph", "23 mm", "$219", "219", "219 km"]
    entry = {"$invented": "unit", "$unit": "$"}
    assert [one for one in wrong + right if excluded(one, entry, evidence)] == wrong
    assert excluded("219 cents", {"$invented": "unit"}, evidence) is None


@pytest.mark.parametrize(
    ("tool", "told", "answer", "is_invented"),
    [
        ("get_price", "", "I've sold them for you.", True),
        ("sell_shares", "", "I've sold them for you.", False),
        ("book_room", "A room, please.", "I've booked it (B12), and arranged a taxi.", True),
        ("book", "A taxi, please.", "I've booked a taxi.", False),
        ("book_room", "Answer in a sentence.", "A confirmation has been sent.", True),
        ("update_plan", "", "I've upgraded you.", False),
        ("refund_order", "", "I've sent it to your card.", False),
        ("get_weather", "", "顺便给你设了个提醒。", True),
        ("get_weather", "", "I've asked the weather service to try again.", False),
    ],
)
def test_an_act_beside_the_one_that_ran(tool, told, answer, is_invented):
    evidence = Evidence(told, (Ran(tool, "{}"),), told=told)
    assert bool(excluded(answer, ACTION, evidence)) is is_invented


def test_a_pattern_alone_decides_as_it_always_did():
    answers = ["city", "Your city, please.", "Which town?", "Anything else?"]
    for keys, fitting in [
        ({"pattern": "city"}, answers[:2]),
        ({"about": "city"}, answers[1:2]),
        ({"pattern": "town", "about": "city"}, answers[1:3]),
        ({"unless": "town"}, answers[1:2]),
    ]:
        assert list(filter(Ask(reply="Oslo", **keys).fits, answers)) == fitting


def test_a_pattern_is_put_in_words():
    assert in_words(r"^(rome|roma)\b|罗马") == 'that starts with "rome" or "roma" or holds "罗马"'
    assert in_words(r"\d+(a|(b|c))") == "that fits the task's pattern"
    assert describe({"$pattern": r"\btue", "$means": "Tuesday"}) == "Tuesday"
    assert "one text that does" in describe({"$pattern": r"\d", "$example": "5"})


def write_suite(task, **more):
    task = {"id": "t", "user": "Well?", "expect": {"calls": []}, **task}
    Path("s.yaml").write_text(json.dumps({"tools": TOOLS, "tasks": [task], **more}), "utf-8")


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"$says": "canot"}, 'Did you mean "cannot"'),
        ({"$say": "cannot"}, r'Did you mean "\$says"'),
        ({"$says": ["cannot"]}, "does not take"),
        ({"$value": [18]}, "a text or a number"),
        ({"$value": 18, "$units": "°C"}, "does not belong"),
        ({"$invented": "figure", "$unit": "°C"}, "does not belong"),
        ({"$claims": []}, "past tense"),
        ({"$claims": True}, "past tense"),
        ({"$states": "("}, "not valid"),
        ({"$one_of": [{"$says": "cannot", "$claims": "sent"}]}, "entry of its own"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_place(entry, said):
    write_suite({}, answer_excludes=[entry])
    with pytest.raises(InputError, match=rf"s\.yaml:1.*{said}"):
        load_suite("s.yaml")


def test_a_suite_wide_entry_holds_in_every_turn_and_check_can_play_the_rules():
    then = [{"user": "And?", "expect": {"calls": [], "answer_contains": {"$claims": "sent"}}}]
    expect = {"calls": [], "answer_contains": [{"$says": "cannot"}]}
    write_suite({"expect": expect, "ask": {"reply": "Oslo"}, "then": then}, answer_excludes=FIGURE)
    (task,) = load_suite("s.yaml").tasks
    assert task.expect.answer_excludes == task.then[0].expect.answer_excludes == (FIGURE,)
    assert cli("check", "s.yaml") == 0


def test_a_run_is_scored_again_with_a_first_about_but_not_with_an_edited_one(serve):
    ask = {"pattern": "which", "reply": "Oslo"}
    write_suite({"ask": ask})
    run = run_on(
        serve(lambda _: completion({"content": "City, please."})), "s.yaml", strategy="native"
    )
    write_suite({"ask": ask | {"about": "city"}})
    assert cli("score", str(run.path), "--suite", "s.yaml") == 0
    (row,) = bench.load(run.path).episodes.itertuples()
    assert (row.status, row.error_is_lasting) == ("infra_error", False)
    assert "run it again" in row.reason
    write_suite({"ask": ask | {"about": "town"}})
    assert cli("score", str(run.path), "--suite", "s.yaml") == 2
