"""Rewrite a JSON Schema into the subset that strict modes accept, and values there and back.

Optional arguments become required and nullable. A free-form value travels as JSON text. A keyword
that strict modes refuse moves into the description, so the model is still told of it.
"""

from dataclasses import replace
from typing import Any

from bench.helpers import schemas
from bench.helpers.literals import Unreadable, read_values
from bench.helpers.text import to_json
from bench.records import Call, Json, Task

_KEPT = frozenset(
    {"type", "enum", "pattern", "minItems", "maxItems", "multipleOf"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
)
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_STRUCTURE = ("properties", "required", "items", "anyOf", "additionalProperties")
_NOT_FACTS = ("description", "$schema", "$id", "$defs", "definitions")
_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def closed_object(properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def convert(schema: Json, prefix: str = "") -> Json:
    """The strict form of a tool's parameters. `prefix` keeps several tools' `$defs` apart."""
    converter = _Converter(schema, prefix)
    converted = converter.describe(_root(schema), schema)
    return {**converted, "$defs": converter.definitions} if converter.definitions else converted


def restore(call: Call, task: Task) -> Call:
    """A call written for the strict schema, as the original schema means it."""
    return _translate(call, task, to_strict=False)


def spell(call: Call, task: Task) -> Call:
    """The reverse of `restore`."""
    return _translate(call, task, to_strict=True)


class _Converter:
    def __init__(self, root: Json, prefix: str) -> None:
        self.definitions: Json = {}
        self._root = root
        self._prefix = prefix
        self._names: dict[str, str] = {}

    def convert(self, schema: Any) -> Json:
        if isinstance(schema, dict) and (reference := _sole_reference(schema)):
            facts = {k: v for k, v in schema.items() if k not in ("$ref", "allOf")}
            pointer = {"$ref": f"#/$defs/{self._define(reference)}"}
            return _described({"anyOf": [pointer]}, facts) if facts else pointer
        flat = _flatten(schema, self._root)
        if _is_free_form(flat):
            return _described({"type": "string"}, flat, "Written as JSON text.")
        return self.describe(flat, flat)

    def describe(self, flat: Json, original: Json) -> Json:
        converted = {key: value for key, value in flat.items() if key in _KEPT}
        if flat.get("format") in _FORMATS:
            converted["format"] = flat["format"]
        if "properties" in flat:
            converted = closed_object(self._properties(flat)) | converted
        elif "anyOf" in flat:
            converted = {"anyOf": [self.convert(option) for option in _options(flat)]}
        elif "array" in _types(flat):
            converted["items"] = self.convert(flat.get("items", {}))
        said = {*converted, *_STRUCTURE} - ({"anyOf"} if "properties" in flat else set())
        facts = {key: value for key, value in flat.items() if key not in said}
        if original.get("additionalProperties"):
            facts["additionalProperties"] = original["additionalProperties"]
        return _described(converted, facts)

    def _properties(self, flat: Json) -> Json:
        properties = {}
        for name, schema in flat["properties"].items():
            converted = self.convert(schema)
            is_optional = name not in flat.get("required", ())
            properties[name] = _nullable(converted) if is_optional else converted
        return properties

    def _define(self, reference: str) -> str:
        if reference not in self._names:
            name = self._names[reference] = f"{self._prefix}d{len(self._names)}"
            self.definitions[name] = self.convert(schemas.resolve(reference, self._root))
        return self._names[reference]


def _sole_reference(schema: Json) -> str | None:
    """The `$ref` that is all there is to a schema, apart from words about it."""
    if schema.keys() & {"properties", "required", "items", "anyOf", "oneOf"}:
        return None
    parts = [schema, *schema.get("allOf", ())]
    is_sole = len(parts) == 1 or (len(parts) == 2 and "$ref" not in schema)
    reference = parts[-1].get("$ref") if is_sole and isinstance(parts[-1], dict) else None
    return str(reference) if reference else None


def _flatten(schema: Any, root: Json) -> Json:
    """One schema, with `$ref` and `allOf` merged in and its type spelt out."""
    if not isinstance(schema, dict):
        return {}
    referred = [schemas.resolve(schema["$ref"], root)] if "$ref" in schema else []
    flat: Json = {}
    own = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
    for part in [*(_flatten(part, root) for part in (*referred, *schema.get("allOf", ()))), own]:
        merged = {
            "properties": flat.get("properties", {}) | part.get("properties", {}),
            "required": [*flat.get("required", ()), *part.get("required", ())],
        }
        flat |= part | {key: value for key, value in merged.items() if value}
    if "oneOf" in flat:
        flat["anyOf"] = flat.pop("oneOf")
    if "const" in flat:
        flat["enum"] = [flat.pop("const")]
    if "type" not in flat and "enum" in flat:
        names = list(dict.fromkeys(_TYPE_NAMES[type(value)] for value in flat["enum"]))
        flat["type"] = names[0] if len(names) == 1 else names
    return flat


def _root(schema: Json) -> Json:
    """The root must be an object, so alternatives there become one object of all their keys."""
    flat = _flatten(schema, schema)
    properties = dict(flat.get("properties", {}))
    for option in flat.get("anyOf", ()):
        properties = _flatten(option, schema).get("properties", {}) | properties
    return {**flat, "properties": properties}


def _options(flat: Json) -> list[Any]:
    shared = {key: value for key, value in flat.items() if key in _KEPT}
    return [shared | option if isinstance(option, dict) else option for option in flat["anyOf"]]


def _types(flat: Json) -> list[str]:
    named = flat.get("type", [])
    return [named] if isinstance(named, str) else list(named)


def _is_free_form(flat: Json) -> bool:
    if flat.get("properties") or "anyOf" in flat:
        return False
    return not _types(flat) or "object" in _types(flat) or "prefixItems" in flat


def _nullable(converted: Json) -> Json:
    if "type" not in converted:
        options = converted.get("anyOf") or [converted]
        words = {key: value for key, value in converted.items() if key == "description"}
        null = {"type": "null"}
        return {"anyOf": options if null in options else [*options, null], **words}
    nullable = {**converted, "type": list(dict.fromkeys([*_types(converted), "null"]))}
    if None not in converted.get("enum", [None]):
        nullable["enum"] = [*converted["enum"], None]
    return nullable


def _described(converted: Json, facts: Json, remark: str = "") -> Json:
    told = {key: value for key, value in facts.items() if key not in _NOT_FACTS}
    words = [facts.get("description", ""), remark, to_json(told) if told else ""]
    description = " ".join(filter(None, words))
    return {**converted, "description": description} if description else converted


def _translate(call: Call, task: Task, *, to_strict: bool) -> Call:
    tool = task.tool(call.name)
    if tool is None or call.arguments is None:
        return call
    root = tool.parameters
    return replace(call, arguments=_members(call.arguments, _root(root), root, to_strict))


def _value(value: Any, schema: Any, root: Json, to_strict: bool) -> Any:
    flat = _flatten(schema, root)
    if _is_free_form(flat):
        return to_json(value) if to_strict else _decoded(value)
    if isinstance(value, dict) and flat.get("properties"):
        return _members(value, flat, root, to_strict)
    if "anyOf" in flat:
        for option in _options(flat):
            translated = _value(value, option, root, to_strict)
            if _accepts(option, root, value if to_strict else translated):
                return translated
    elif isinstance(value, list):
        return [_value(item, flat.get("items", {}), root, to_strict) for item in value]
    return value


def _members(members: Json, flat: Json, root: Json, to_strict: bool) -> Json:
    declared, required = flat["properties"], flat.get("required", ())
    translated = dict.fromkeys(declared) if to_strict else {}
    for name, value in members.items():
        if name not in declared:
            translated[name] = value
        elif to_strict or value is not None or name in required:
            translated[name] = _value(value, declared[name], root, to_strict)
    return translated


def _accepts(option: Any, root: Json, value: Any) -> bool:
    definitions: Json = {key: root[key] for key in ("$defs", "definitions") if key in root}
    return not schemas.problems({"properties": {"value": option}, **definitions}, {"value": value})


def _decoded(value: Any) -> Any:
    try:
        values, _ = read_values(value) if isinstance(value, str) else ([value], ())
    except Unreadable:
        return value
    return values[0] if len(values) == 1 else value
