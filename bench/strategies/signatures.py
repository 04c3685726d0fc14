"""Tools as Python signatures, with every fact of their schemas kept."""

from typing import Any

from bench.helpers.text import to_json
from bench.records import Tool

_TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "array": "list",
    "object": "dict",
}


def parameter_order(tool: Tool) -> list[str]:
    """Required parameters come first, as Python demands."""
    return sorted(tool.properties, key=lambda name: name not in tool.required)


def signature(tool: Tool) -> str:
    parameters, notes = [], [tool.description]
    for name in parameter_order(tool):
        schema = tool.properties[name]
        facts = dict(schema) if isinstance(schema, dict) else {}
        parameter = f"{name}: {_take_annotation(facts)}"
        if name not in tool.required:
            parameter += f" = {facts.pop('default')!r}" if "default" in facts else " = ..."
        parameters.append(parameter)
        note = f"{facts.pop('description', '')} {to_json(facts) if facts else ''}".strip()
        if note:
            notes.append(f"{name}: {note}")
    shown = ("type", "properties", "required")
    if others := {key: value for key, value in tool.parameters.items() if key not in shown}:
        notes.append(to_json(others))
    docstring = "\n    ".join(notes)
    return f'def {tool.name}({", ".join(parameters)}):\n    """{docstring}"""'


def _take_annotation(facts: dict[str, Any]) -> str:
    """The Python type, removing from `facts` whatever it expresses."""
    simple = isinstance(facts.get("type"), str) and facts["type"] in _TYPES
    annotation = _TYPES[facts.pop("type")] if simple else "Any"
    if "enum" in facts:
        return f"Literal[{', '.join(map(repr, facts.pop('enum')))}]"
    return annotation
