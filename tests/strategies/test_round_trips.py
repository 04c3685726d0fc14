"""For generated schemas, a valid value survives each strategy's schema and comes back the same.

Left out is what docs/strategies.md says cannot be expressed: an explicit null for an optional
argument, extra keys beside listed ones, and text that reads as another value of the same union.
"""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.helpers import schemas
from bench.records import Call, Task, Tool
from bench.strategies import strict
from bench.strategies.registry import load_strategy
from tests.support.episodes import make_case, play_moves
from tests.support.obeying import fits, obeying
from tests.support.running import STRATEGIES

WORDS = st.sampled_from(["a", "Oslo", "北京", 'say "hi"', "a, b", "x\ny"])
NAMES = st.sampled_from(["a", "b", "id", "type", "from", "x-y"])
OBJECTS = st.dictionaries(NAMES, WORDS | st.integers() | st.none(), max_size=2)
LEAVES = [
    ({"type": "string"}, WORDS | st.sampled_from(["7", "true", "{}"])),
    ({"type": "string", "pattern": r"^\p{L}+$"}, st.just("Åse")),
    ({"type": "integer", "minimum": 0}, st.integers(0, 9)),
    ({"type": "number"}, st.floats(-9, 9)),
    ({"type": "boolean"}, st.booleans()),
    ({"enum": ["1", "2"]}, st.just("1")),
    ({"enum": [1, "auto"]}, st.sampled_from([1, "auto"])),
    ({"enum": [[1, 2], [3]]}, st.just([3])),
    ({"const": "5"}, st.just("5")),
    ({}, OBJECTS | WORDS | st.integers()),
    ({"type": "object"}, OBJECTS),
    ({"type": "array", "prefixItems": [{"type": "integer"}]}, st.just([1])),
    ({"type": ["string", "object"]}, WORDS | OBJECTS),
    ({"anyOf": [{"type": "string"}, {"type": "object"}]}, WORDS | OBJECTS),
    ({"anyOf": [{"const": "all"}, {"type": "integer"}]}, st.sampled_from(["all", 3])),
]


@st.composite
def values(draw, definitions, depth=0):
    """A schema and a value that fits it. `definitions` collects what it refers to."""
    kinds = ["leaf", "leaf", "object", "union", "array", "ref", "zod", "both", "list"]
    kind = draw(st.sampled_from(kinds)) if depth < 3 else "leaf"
    if kind == "leaf":
        schema, made = draw(st.sampled_from(LEAVES))
        return schema, draw(made)
    if kind in ("object", "union"):
        return draw((objects if kind == "object" else unions)(definitions, depth + 1))
    schema, value = draw(values(definitions, depth + 1))
    if kind == "array":
        return {"type": "array", "items": schema}, [value] * draw(st.integers(0, 2))
    if kind == "zod":
        return {"anyOf": [{"not": {}}, schema]}, value
    name = f"d/{len(definitions)}"
    definitions[name] = schema
    pointer = {"$ref": f"#/definitions/{name.replace('/', '~1')}"}
    if kind == "list":
        rest = {"allOf": [pointer, {"required": ["head"]}], "required": []}
        properties = {"head": schema, "rest": rest}
        definitions[name] = {"type": "object", "properties": properties, "required": ["head"]}
        return pointer, {"head": value, "rest": {"head": value}}
    return ({"allOf": [pointer], "title": "T"} if kind == "both" else pointer), value


@st.composite
def objects(draw, definitions, depth=0):
    properties, required, value = {}, [], {}
    for name in draw(st.lists(NAMES, min_size=1, max_size=3, unique=True)):
        properties[name], member = draw(values(definitions, depth))
        need = draw(st.sampled_from(["required", "null", "given", "left out"]))
        if need == "null":
            properties[name], member = {"anyOf": [{"type": "integer"}, {"type": "null"}]}, None
        required += [name] if need in ("required", "null") else []
        value |= {} if need == "left out" else {name: member}
    return {"type": "object", "properties": properties, "required": required}, value


@st.composite
def unions(draw, definitions, depth=0):
    options = []
    for tag in ("cat", "dog"):
        schema, value = draw(objects(definitions, depth + 1))
        schema["properties"]["kind"] = {"const": tag}
        schema["required"].append("kind")
        options.append((schema, value | {"kind": tag}))
    word = draw(st.sampled_from(["anyOf", "oneOf"]))
    return {"type": "object", word: [one for one, _ in options]}, draw(st.sampled_from(options))[1]


@st.composite
def calls(draw):
    definitions = {}
    schema, value = draw(objects(definitions) | unions(definitions))
    return schema | {"definitions": definitions}, value


def comes_back(schema, value, strategy):
    case = make_case([{"name": "look_up", "parameters": schema}])
    request = load_strategy(strategy).render(case.task, ())
    body = {"tools": request.tools, "response_format": request.response_format}
    written = obeying("look_up", value, body)
    if strategy == "native-strict":
        sent = request.tools[0]["function"]["parameters"]
        assert fits(written, sent, sent)
    episode = play_moves(case, [("look_up", written)], strategy=strategy, max_turns=1)
    return [call.arguments for call in episode.steps[0].calls]


@settings(max_examples=80)
@given(calls())
def test_a_valid_value_survives_every_strategy(call):
    schema, value = call
    assert schemas.problems(schema, value) == []
    for strategy in {*STRATEGIES, "code-run"}:
        got = comes_back(schema, value, strategy)
        assert json.dumps(got, sort_keys=True) == json.dumps([value], sort_keys=True), strategy
    task = Task("", "", (Tool("f", "", schema),))
    assert strict.restore(strict.spell(Call("f", value), task), task).arguments == value


def test_a_branch_that_nothing_fits_is_not_offered():
    union = {"anyOf": [{"not": {}}, False, {"type": "string"}]}
    converted = strict.convert({"properties": {"a": union}, "required": ["a"]})
    assert converted["properties"]["a"] == {"anyOf": [{"type": "string"}]}


@pytest.mark.parametrize("pattern", [r"^\p{L}+$", r"[\P{N}]", r"^(?!\.)\w+$", r"(a)\1", r"\u{41}"])
def test_a_pattern_that_strict_modes_refuse_moves_into_the_description(pattern):
    def sent(pattern):
        text = {"type": "string", "pattern": pattern}
        return strict.convert({"properties": {"a": text}, "required": ["a"]})["properties"]["a"]

    assert sent(pattern) == {"type": "string", "description": json.dumps({"pattern": pattern})}
    assert sent(r"^\\p\(?=\d$")["pattern"] == r"^\\p\(?=\d$"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_nullable_is_read_as_openapi_means_it(strategy):
    schema = {"properties": {"a": {"type": "string", "nullable": True}}, "required": ["a"]}
    assert schemas.problems(schema, {"a": None}) == []
    assert comes_back(schema, {"a": None}, strategy) == [{"a": None}]
