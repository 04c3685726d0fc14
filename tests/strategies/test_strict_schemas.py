import re

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.helpers import schemas
from bench.records import Call, Task, Tool
from bench.strategies import strict
from bench.strategies.native import wire_names
from bench.strategies.registry import load_strategy
from tests.support.episodes import parse
from tests.support.values import json_values, keys

NODE = {
    "type": "object",
    "properties": {"id": {"type": "integer"}, "next": {"$ref": "#/definitions/node"}},
    "required": ["id"],
}
CAT = {"properties": {"kind": {"const": "cat"}, "lives": {"type": "integer"}}, "required": ["kind"]}
DOG = {"properties": {"kind": {"const": "dog"}, "tricks": {"type": "array"}}, "required": ["kind"]}
SCHEMA = {
    "type": "object",
    "properties": {
        "city": {"type": "string", "minLength": 2, "format": "hostname-ish"},
        "unit": {"enum": ["c", "f"], "default": "c"},
        "chain": {"$ref": "#/definitions/node", "description": "A linked list."},
        "pets": {"type": "array", "items": {"oneOf": [CAT, DOG]}, "uniqueItems": True},
        "both": {
            "allOf": [{"$ref": "#/definitions/node"}, {"properties": {"x": {"type": "null"}}}]
        },
        "free": {"type": "object", "additionalProperties": True},
        "anything": {},
        "title": {"type": "string", "not": {"const": "no"}},
    },
    "required": ["city", "anything"],
    "definitions": {"node": NODE},
}
TASK = Task("", "Well?", (Tool("a.b", "", SCHEMA), Tool("a_b", "", SCHEMA)))
REFUSED = {"allOf", "oneOf", "not", "if", "default", "minLength", "uniqueItems", "definitions"}

nodes = st.recursive(
    st.fixed_dictionaries({"id": st.integers()}),
    lambda inner: st.fixed_dictionaries({"id": st.integers(), "next": inner}),
    max_leaves=3,
)
pets = st.fixed_dictionaries(
    {"kind": st.just("cat")}, optional={"lives": st.integers()}
) | st.fixed_dictionaries({"kind": st.just("dog")}, optional={"tricks": st.lists(json_values)})
arguments = st.fixed_dictionaries(
    {"city": st.text(min_size=2), "anything": json_values},
    optional={
        "unit": st.sampled_from("cf"),
        "chain": nodes,
        "pets": st.lists(pets, max_size=1),
        "both": nodes,
        "free": st.dictionaries(keys, json_values, max_size=2),
    },
)


def test_the_converted_schemas_keep_to_the_strict_subset():
    reply_schema = load_strategy("structured").render(TASK, ()).response_format["json_schema"]
    for root in (strict.convert(SCHEMA), reply_schema["schema"]):
        assert root["type"] == "object" and "anyOf" not in root
        for part in schemas.walk(root):
            assert not REFUSED & part.keys()
            assert {"type", "anyOf", "$ref"} & part.keys()
            if "$ref" in part:
                assert len(part) == 1 and schemas.resolve(part["$ref"], root)
            if "object" in part.get("type", ""):
                assert part["additionalProperties"] is False
                assert part["required"] == list(part["properties"])


def test_a_keyword_that_strict_mode_refuses_is_still_told_to_the_model():
    properties = strict.convert(SCHEMA)["properties"]
    assert '"minLength": 2' in properties["city"]["description"]
    assert '"default": "c"' in properties["unit"]["description"]
    assert properties["chain"]["description"] == "A linked list."


@given(arguments)
def test_any_valid_call_round_trips(values):
    assert schemas.problems(SCHEMA, values) == []
    call = Call("a.b", values)
    written = strict.spell(call, TASK)
    jsonschema.Draft202012Validator(strict.convert(SCHEMA)).validate(written.arguments)
    assert strict.restore(written, TASK) == call


@pytest.mark.parametrize(("strategy", "kept"), [("native", {"unit": None}), ("native-strict", {})])
def test_null_means_absent_only_where_we_asked_for_it(strategy, kept):
    function = {"name": "get_weather", "arguments": '{"city": null, "unit": null}'}
    (call,) = parse(strategy, {"tool_calls": [{"function": function}]}).calls
    assert call.arguments == {"city": None, **kept}


@given(st.lists(st.text("a._1é", min_size=1, max_size=70), unique=True))
def test_tool_names_become_legal_and_stay_distinct(names):
    wire = wire_names(names)
    assert len(set(wire.values())) == len(names)
    assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name) for name in wire.values())


def test_scoring_sees_the_users_own_name():
    sent = [tool["function"]["name"] for tool in load_strategy("native").render(TASK, ()).tools]
    calls = [{"function": {"name": name, "arguments": "{}"}} for name in sent]
    assert [call.name for call in parse("native", {"tool_calls": calls}, TASK).calls] == [
        "a.b",
        "a_b",
    ]
