"""Rewrite a JSON Schema into the subset that strict modes accept, and values there and back.

Optional arguments become required and nullable. A free-form value travels as JSON text. A keyword
that strict modes refuse moves into the description, so the model is still told of it.
"""

import re
from dataclasses import replace
from typing import Any

from bench.helpers import schemas
from bench.helpers.literals import Unreadable, read_values
from bench.helpers.text import to_json
from bench.records import Call, Json, Task
from bench.strategies.flat_schemas import all_properties, alternatives, branches, flatten, types_of

_KEPT = frozenset(
    {"type", "enum", "pattern", "minItems", "maxItems", "multipleOf"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
)
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_STRUCTURE = ("properties", "required", "items", "anyOf", "additionalProperties")
_NOT_FACTS = ("description", "$schema", "$id", "$defs", "definitions")
# Unicode properties and code points, lookarounds and back references.
_REFUSED_PATTERN = re.compile(r"(?<!\\)(?:\\\\)*+(?:\\(?:[pPkc1-9]|u\{)|\(\?<?[=!])")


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
    converted = converter.describe(_root(schema), schema, is_root=True)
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
        self._open: set[str] = set()

    def convert(self, schema: Any) -> Json:
        if isinstance(schema, dict) and (reference := _sole_reference(schema)):
            facts = {k: v for k, v in schema.items() if k not in ("$ref", "allOf")}
            name = self._define(reference, schemas.resolve(reference, self._root))
            pointer = {"$ref": f"#/$defs/{name}"}
            return _described({"anyOf": [pointer]}, facts) if facts else pointer
        flat = _merged(schema, self._root)
        if _is_free_form(flat):
            return _described({"type": "string"}, flat, "Written as JSON text.")
        if (key := to_json(schema)) in self._open:  # it holds itself, through `allOf`
            return {"$ref": f"#/$defs/{self._define(key, schema)}"}
        self._open.add(key)
        converted = self.describe(flat, flat)
        self._open.discard(key)
        return _nullable(converted) if flat.get("nullable") is True else converted

    def describe(self, flat: Json, original: Json, *, is_root: bool = False) -> Json:
        converted = {key: value for key, value in flat.items() if key in _KEPT}
        if flat.get("format") in _FORMATS:
            converted["format"] = flat["format"]
        if _REFUSED_PATTERN.search(converted.get("pattern", "")):
            del converted["pattern"]
        if flat.get("properties") or is_root:
            converted = closed_object(self._properties(flat)) | converted
        elif "anyOf" in flat:
            converted = {"anyOf": [self.convert(one) for one in _options(flat, self._root)]}
        if "array" in types_of(converted):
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

    def _define(self, key: str, schema: Any) -> str:
        if key not in self._names:
            name = self._names[key] = f"{self._prefix}d{len(self._names)}"
            outer, self._open = self._open, set()
            self.definitions[name] = self.convert(schema)
            self._open = outer
        return self._names[key]


def _sole_reference(schema: Json) -> str | None:
    """The `$ref` that is all there is to a schema, apart from words about it."""
    if schema.keys() & {"properties", "required", "items", "anyOf", "oneOf"}:
        return None
    parts = [schema, *schema.get("allOf", ())]
    is_sole = len(parts) == 1 or (len(parts) == 2 and "$ref" not in schema)
    reference = parts[-1].get("$ref") if is_sole and isinstance(parts[-1], dict) else None
    return str(reference) if reference else None


def _merged(schema: Any, root: Json) -> Json:
    """Flat, and with the keys of its branches too if it lists keys of its own."""
    flat = flatten(schema, root)
    return {**flat, "properties": all_properties(flat, root)} if flat.get("properties") else flat


def _root(schema: Json) -> Json:
    """The root must be an object, so alternatives there become one object of all their keys."""
    flat = flatten(schema, schema)
    return {**flat, "properties": all_properties(flat, schema)}


def _options(flat: Json, root: Json) -> list[Any]:
    shared = {key: value for key, value in flat.items() if key in _KEPT}
    return [shared | one if isinstance(one, dict) else one for one in branches(flat, root)]


def _is_free_form(flat: Json) -> bool:
    if any(isinstance(member, list | dict) for member in flat.get("enum", ())):
        return True
    if flat.get("properties") or "anyOf" in flat:
        return False
    return not types_of(flat) or "object" in types_of(flat) or "prefixItems" in flat


def _nullable(converted: Json) -> Json:
    if "type" not in converted:
        options = converted.get("anyOf") or [converted]
        words = {key: value for key, value in converted.items() if key == "description"}
        null = {"type": "null"}
        return {"anyOf": options if null in options else [*options, null], **words}
    nullable = {**converted, "type": list(dict.fromkeys([*types_of(converted), "null"]))}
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
    while isinstance(schema, dict) and (reference := _sole_reference(schema)):
        schema = schemas.resolve(reference, root)
    flat = _merged(schema, root)
    if _is_free_form(flat):
        return to_json(value) if to_strict else _decoded(value)
    if isinstance(value, dict) and flat.get("properties"):
        return _members(value, flat, root, to_strict)
    if "anyOf" in flat and not flat.get("properties"):
        return _by_branch(value, flat, root, to_strict)
    if isinstance(value, list):
        return [_value(item, flat.get("items", {}), root, to_strict) for item in value]
    return value


def _by_branch(value: Any, flat: Json, root: Json, to_strict: bool) -> Any:
    """By the first branch that fits, unless a later one makes an object of its JSON text."""
    fitting = []
    for option in _options(flat, root):
        translated = _value(value, option, root, to_strict)
        if schemas.fits(option, root, value if to_strict else translated):
            fitting.append(translated)
            if to_strict or not _json_texts(translated):
                break
    return min(fitting, key=_json_texts, default=value)


def _json_texts(value: Any) -> int:
    """How many strings in a value begin as an object or an array does."""
    if isinstance(value, list | dict):
        return sum(map(_json_texts, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and value.lstrip().startswith(("{", "["))


def _members(members: Json, flat: Json, root: Json, to_strict: bool) -> Json:
    declared, required = flat["properties"], flat.get("required", ())
    translated = dict.fromkeys(declared) if to_strict else {}
    for name, value in members.items():
        if name not in declared:
            translated[name] = value
        elif to_strict or value is not None or name in required:
            translated[name] = _value(value, declared[name], root, to_strict)
    nulls = members.keys() - translated.keys()
    if "anyOf" in flat and nulls:  # a branch may require one of them, and allow it to be null
        for option in alternatives(flat, root):
            kept = translated | dict.fromkeys(n for n in option.get("required", ()) if n in nulls)
            if schemas.fits(option, root, kept):
                return kept
    return translated


def _decoded(value: Any) -> Any:
    try:
        values, _ = read_values(value) if isinstance(value, str) else ([value], ())
    except Unreadable:
        return value
    return values[0] if len(values) == 1 else value
