"""A factor is a pure function from a suite, as plain data in its file's format, to its levels."""

from collections.abc import Callable, Mapping

from bench.ablation.factors import (
    conditions,
    examples,
    names,
    parameters,
    tool_count,
    wording,
)
from bench.errors import InputError, suggest
from bench.helpers.locations import extension_names, load_extension
from bench.records import Json

ENTRY_POINTS = "bench.factors"

Factor = Callable[[Json], Mapping[str, Json]]

BUILT_IN: dict[str, Factor] = {
    "descriptions": wording.descriptions,
    "names": names.names,
    "constraints": parameters.constraints,
    "shape": parameters.shape,
    "errors": wording.errors,
    "tool-count": tool_count.tool_count,
    "tool-order": conditions.tool_order,
    "examples": examples.examples,
    "parallel-calls": conditions.parallel_calls,
    "temperature": conditions.temperature,
}


def factor_name(given: str) -> str:
    """`tool count`, `tool_count` and `Tool-Count` are one factor."""
    plain = given.strip().lower().replace("_", "-").replace(" ", "-")
    return plain if plain in BUILT_IN else given


def load_factor(name: str) -> Factor:
    factor: Factor | None = BUILT_IN.get(name) or load_extension(name, ENTRY_POINTS)
    if factor is None:
        known = [*BUILT_IN, *extension_names(ENTRY_POINTS)]
        raise InputError(f'there is no factor "{name}". {suggest(name, known)}')
    if not callable(factor):
        raise InputError(f'"{name}" is not a factor: it must be a function of a suite.')
    return factor
