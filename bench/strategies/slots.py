"""Turn slots, which arrive as text, into the types that a tool's schema wants."""

from typing import Any

from bench.helpers import schemas
from bench.helpers.literals import read_values
from bench.records import Json, Tool
from bench.strategies.flat_schemas import all_properties, alternatives, flatten, types_of

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def typed_slots(slots: Json, tool: Tool) -> Json:
    """Where the parameters are a union, the slots take the types of the branch that they fit."""
    root = tool.parameters
    filled = {name: value for name, value in slots.items() if value not in (None, "")}

    def typed_by(flat: Json) -> Json:
        known, extra = all_properties(flat, root), flat.get("additionalProperties")
        return {name: _typed(value, known.get(name, extra), root) for name, value in filled.items()}

    if (options := alternatives(root, root))[1:]:
        for typed in map(typed_by, options):
            if not schemas.problems(root, typed):
                return typed
    return typed_by(flatten(root, root))


def missing_slots(slots: Json, tool: Tool) -> list[str]:
    """Those that every branch requires."""
    first, *others = alternatives(tool.parameters, tool.parameters)
    return [
        name
        for name in dict.fromkeys(first.get("required", ()))
        if name not in slots and all(name in other.get("required", ()) for other in others)
    ]


def _typed(value: Any, schema: Any, root: Json) -> Any:
    """What will not convert stays text."""
    if not isinstance(value, str) or not isinstance(schema, dict):
        return value
    options = alternatives(schema, root)
    members = [one for flat in options for one in flat.get("enum", ()) if isinstance(one, str)]
    if value in members:
        return value
    for member in members:
        if member.casefold() == value.strip().casefold():
            return member
    kinds = {kind for flat in options for kind in types_of(flat)}
    kinds |= {"null" for flat in options if flat.get("nullable") is True}
    read = _read(value, kinds)
    if "string" in kinds:
        could_be_text = isinstance(read, str | int | float) and schemas.fits(schema, root, value)
        is_other = kinds != {"string"} and not could_be_text and schemas.fits(schema, root, read)
        return read if is_other else value
    if "array" in kinds and not isinstance(read, list) and not schemas.fits(schema, root, read):
        items = next(flat.get("items") for flat in options if "array" in types_of(flat))
        return [_typed(item.strip(), items, root) for item in value.split(",")]
    return read


def _read(text: str, kinds: set[str]) -> Any:
    if "boolean" in kinds and text.strip().lower() in _TRUTH:
        return _TRUTH[text.strip().lower()]
    try:
        (read,), _ = read_values(text)
    except ValueError:
        return text
    return text if read is None and "string" in kinds and text != "null" else read
