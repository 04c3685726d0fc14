"""Read a YAML file that a person wrote, and point at the line of any mistake in it."""

import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pydantic
from ruamel.yaml import YAML, nodes
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from bench.errors import InputError, suggest
from bench.text import shorten

MAX_BYTES = 50_000_000
MAX_DEPTH = 64
MAX_ALIASED_VALUES = 1_000_000
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, or holds itself. Flatten it"

Place = Sequence[str | int]


class FileModel(pydantic.BaseModel):
    """Part of a file format: frozen, and unknown keys are refused with a suggestion."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise MistakeAt([key], f'unknown key "{key}". {suggest(key, cls.model_fields)}')
        return data


Model = TypeVar("Model", bound=FileModel)


class MistakeAt(ValueError):
    """Raised by a validator that knows the place better than pydantic does."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


def load(path: Path, model: type[Model]) -> Model:
    source = _read(path)
    try:
        root, data = _parse(source)
    except RecursionError:
        raise InputError(f"{path}: {_TOO_DEEP}.") from None
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line + 1
        raise InputError(f"{path}:{line}: {_explain_syntax(error)}") from None
    except (YAMLError, ValueError, KeyError) as error:
        raise InputError(f"{path}: not valid YAML: {shorten(str(error))}") from None
    if not isinstance(data, dict):
        keys = ", ".join(list(model.model_fields)[:6])
        raise InputError(f"{path}:1: expected `key: value` lines, with keys such as {keys}.")
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        place, message = explain(error)
        raise InputError(f"{path}:{_line(root, place)}: {_where(data, place)}{message}") from None


def explain(error: pydantic.ValidationError) -> tuple[Place, str]:
    """The place of the first mistake, and a sentence about it."""
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error")
    if cause is not None:
        return [*first["loc"], *getattr(cause, "place", ())], str(cause)
    if first["type"] == "missing":
        return first["loc"][:-1], f'"{first["loc"][-1]}" is missing. Add it.'
    wanted = {"tuple_type": "should be a list", "model_type": "should be a mapping"}.get(
        first["type"], first["msg"].removeprefix("Input ").replace("Tuple ", "")
    )
    return first["loc"], f"{wanted}, but is {shorten(repr(first['input']), 60)}."


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES // 10**6} MB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


class _JsonConstructor(SafeConstructor):
    """Builds only what JSON can hold, and keeps dates and zero-padded numbers as written."""

    def as_text(self, node: nodes.Node) -> Any:
        # JSON spells an emoji as two escapes, which YAML leaves apart.
        units = self.construct_scalar(node).encode("utf-16", "surrogatepass")
        return units.decode("utf-16", "replace")

    def as_integer(self, node: nodes.Node) -> Any:
        plain = re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,300})", node.value)
        return int(node.value) if plain else node.value

    def as_float(self, node: nodes.Node) -> Any:
        plain = re.fullmatch(r"[-+]?(0|[1-9][0-9]*)?(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?", node.value)
        return float(node.value) if plain else node.value

    def as_mapping(self, node: nodes.Node) -> Iterator[dict[str, Any]]:
        for key, _ in node.value:
            if not isinstance(key, nodes.ScalarNode):
                raise _refusal("a key must be plain text. Put the value in quotes", key)
            if key.tag != "tag:yaml.org,2002:merge":
                key.tag = "tag:yaml.org,2002:str"
        yield from self.construct_yaml_map(node)


for _tag, _constructor in {
    "str": _JsonConstructor.as_text,
    "timestamp": _JsonConstructor.as_text,
    "binary": _JsonConstructor.as_text,
    "value": _JsonConstructor.as_text,
    "int": _JsonConstructor.as_integer,
    "float": _JsonConstructor.as_float,
    "map": _JsonConstructor.as_mapping,
    "set": _JsonConstructor.as_mapping,
}.items():
    _JsonConstructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _constructor)


def _refusal(problem: str, at: Any) -> ConstructorError:
    return ConstructorError(problem=problem, problem_mark=at.start_mark)


def _parse(source: bytes) -> tuple[Any, Any]:
    """The tree of nodes, which know their lines, and the data built from it."""
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _JsonConstructor
    with warnings.catch_warnings(action="ignore"):  # reusing an anchor's name is legal
        root = reader.compose(source)
    if root is None:
        return root, None
    measured: dict[int, tuple[int, int]] = {}
    values, _ = _measure(root, 0, measured)
    if values > len(source) + MAX_ALIASED_VALUES:
        raise _refusal(f"aliases add over {MAX_ALIASED_VALUES:,} values. Use fewer", root)
    return root, reader.constructor.construct_document(root)


def _measure(node: nodes.Node, depth: int, measured: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """How many values and levels the node has once its aliases are spelt out."""
    if isinstance(node, nodes.ScalarNode):
        return 1 + len(node.value) // 100, 0
    if id(node) not in measured and depth <= MAX_DEPTH:
        is_mapping = isinstance(node, nodes.MappingNode)
        children = [part for pair in node.value for part in pair] if is_mapping else node.value
        sizes = [(0, 0), *(_measure(child, depth + 1, measured) for child in children)]
        measured[id(node)] = 1 + sum(v for v, _ in sizes), 1 + max(d for _, d in sizes)
    if depth > MAX_DEPTH or depth + measured[id(node)][1] > MAX_DEPTH:
        raise _refusal(_TOO_DEEP, node)
    return measured[id(node)]


def _explain_syntax(error: MarkedYAMLError) -> str:
    problem = shorten(str(error.problem), 160)
    if "'\\t'" in problem:
        return "YAML cannot be indented with tabs. Use spaces."
    if isinstance(error, ConstructorError):
        return f"{problem}."
    return (
        f"not valid YAML: {problem}. Check the indentation, "
        "and put quotes around text that holds a colon, comma, bracket or #."
    )


def _line(node: nodes.Node, place: Place) -> int:
    line: int = node.start_mark.line
    for part in place:
        if isinstance(node, nodes.MappingNode):
            entry = next((pair for pair in node.value if pair[0].value == part), None)
            if entry is not None:
                line, node = entry[0].start_mark.line, entry[1]
        elif isinstance(node, nodes.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = node.start_mark.line
    return line + 1


def _where(data: dict[str, Any], place: Place) -> str:
    """`task "paris-now", expect.calls[0]: ` for the place tasks, 3, expect, calls, 0."""
    parts = []
    if len(place) > 1 and isinstance(place[1], int):
        item = data[str(place[0])][place[1]]
        if isinstance(item, dict) and (name := item.get("id", item.get("name"))):
            parts.append(f'{str(place[0]).removesuffix("s")} "{name}"')
            place = place[2:]
    if place:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        parts.append(path.removeprefix("."))
    return f"{', '.join(parts)}: " if parts else ""
