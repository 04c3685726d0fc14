import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.helpers.literals import LiteralReader
from bench.records import Answer, Calls, Malformed, Reply
from bench.scoring import score
from bench.store import codec
from tests.support.episodes import make_case, parse, play_moves
from tests.support.running import STRATEGIES
from tests.support.scripted import write
from tests.support.values import json_values, keys, tricky_text

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
arguments = st.dictionaries(keys, json_values, max_size=3)
typed_arguments = st.dictionaries(
    keys,
    st.booleans() | st.integers() | st.floats(-1e9, 1e9) | tricky_text.filter(bool),
    max_size=3,
)


def task_for(values, typed):
    properties = {k: {"type": _TYPES[type(v)]} if typed else {} for k, v in values.items()}
    parameters = {"properties": properties, "required": list(values)}
    return make_case([{"name": "look_up", "parameters": parameters}]).task


@pytest.mark.parametrize("strategy", STRATEGIES)
@given(data=st.data())
def test_any_call_parses_back_to_itself(strategy, data):
    # These go by the schema to read a value; test_strict_schemas.py has their nested ones.
    typed = strategy in ("intent", "structured", "native-strict")
    values = data.draw(typed_arguments if typed else arguments)
    reading = parse(strategy, write([("look_up", values)], strategy), task_for(values, typed))
    assert isinstance(reading, Calls) and reading.repairs == ()
    (call,) = reading.calls
    assert (call.name, json.dumps(call.arguments)) == ("look_up", json.dumps(values))


@settings(max_examples=500)
@given(tricky_text)
def test_no_text_makes_a_parser_raise(text):
    as_arguments = {"tool_calls": [{"function": {"name": text[:5], "arguments": text}}]}
    for strategy in STRATEGIES:
        for message in (text, as_arguments):
            assert isinstance(parse(strategy, message), Calls | Answer | Malformed)


@given(json_values)
def test_the_reader_agrees_with_json_and_with_python(value):
    for text, python in ((json.dumps(value, indent=1), False), (repr(value), True)):
        reader = LiteralReader(text, python=python)
        assert json.dumps(reader.value()) == json.dumps(value)
        assert not reader.repairs and not reader.peek()


@pytest.mark.parametrize("strategy", ["react", "json", "code"])
@given(values=st.dictionaries(keys, st.integers() | st.text("ab"), min_size=1), data=st.data())
def test_a_reply_that_was_cut_off_is_never_completed(strategy, values, data):
    whole = write([("look_up", values)], strategy)["content"]
    cut = whole[: data.draw(st.integers(whole.index("look_up") + 8, len(whole) - 1))]
    assert not isinstance(parse(strategy, cut, task_for(values, False)), Calls)


moves = st.lists(
    tricky_text.map(Reply)
    | st.just("It is 18.")
    | st.tuples(
        st.sampled_from(["get_weather", "get_forecast", "mail"]),
        st.sampled_from([{"city": "Oslo"}, {"city": "Rome"}, {"city": "Oslo", "days": 2}, {}]),
    ).map(lambda call: [call]),
    min_size=1,
    max_size=5,
)
OSLO = {"name": "get_weather", "arguments": {"city": "Oslo"}}
FAULT = {"get_weather": [{"error": "Busy.", "retry": True}]}
CASES = [
    make_case(),
    make_case(expect={"calls": [OSLO]}),
    make_case(expect={"calls": [OSLO]}, returns=FAULT),
    make_case(expect={"calls": [OSLO]}, returns=FAULT, planted=OSLO),
    make_case(expect={"calls": [OSLO]}, ask={"pattern": "18", "reply": "Oslo"}),
]


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.sampled_from(STRATEGIES), moves)
def test_any_episode_is_scored_with_reasons_and_survives_storage(case, strategy, moves):
    episode = play_moves(case, *moves, strategy=strategy)
    scores = score(case, episode)
    assert all(verdict.reason for verdict in scores.verdicts.values())
    if scores.verdicts["success"].value:
        ran = [
            (call.name, call.arguments)
            for step in episode.turns
            for call, result in zip(step.calls, step.results, strict=False)
            if result.error is None
        ]
        assert [name for name, _ in ran] == [call.name for call in case.spec.expect.calls]
        assert episode.final
    assert codec.load_episode(json.loads(json.dumps(codec.dump_episode(episode)))) == episode
