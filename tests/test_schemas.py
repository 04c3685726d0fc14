import pytest

from bench.schemas import problems

POINT = {"type": "object", "properties": {"x": {"type": "number"}}}
SCHEMA = {
    "type": "object",
    "properties": {
        "days": {"type": "integer"},
        "date": {"type": "string", "format": "date"},
        "at": {"type": "string", "format": "date-time"},
        "link": {"type": "string", "format": "uri"},
        "price": {"type": "number", "multipleOf": 0.01},
        "point": {"$ref": "#/$defs/point"},
        "maybe": {"anyOf": [{"$ref": "#/$defs/point"}, {"type": "null"}]},
        "both": {"allOf": [POINT, {"properties": {"y": {"type": "number"}}}]},
        "free": {"type": "object"},
        "open": {**POINT, "additionalProperties": True},
    },
    "$defs": {"point": POINT},
}


@pytest.mark.parametrize(
    "arguments",
    [
        {"days": 3, "date": "2026-03-14", "at": "2026-03-14T09:00:00Z", "price": 19.99},
        {"point": {"x": 1}, "maybe": None, "both": {"x": 1, "y": 2}},
        {"free": {"anything": 1}, "open": {"z": 1}},
    ],
)
def test_good_arguments_pass(arguments):
    assert problems(SCHEMA, arguments) == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"days": "3"},
        {"days": True},
        {"days": None},
        {"date": "14/03/2026"},
        {"at": "tomorrow"},
        {"link": "not a link"},
        {"price": 19.999},
        {"undeclared": 1},
        {"point": {"z": 1}},
        {"maybe": {"z": 1}},
        {"both": {"z": 1}},
    ],
)
def test_nothing_is_coerced_formats_count_and_undeclared_keys_are_refused(arguments):
    (problem,) = problems(SCHEMA, arguments)
    assert next(iter(arguments)) in problem
