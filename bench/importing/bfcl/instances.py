"""One case's instances of BFCL's tool classes, and a safe way to call them."""

import contextlib
import copy
import json
import math
from collections.abc import Callable
from typing import Any

from bench.importing.bfcl import installed
from bench.records import Json

MAX_DIGITS = 4000


class Instances:
    """`state` is the task's: its `classes`, their `config`, and `long_context`."""

    def __init__(self, state: Json) -> None:
        self.by_class = {name: installed.tool_class(name)() for name in state["classes"]}
        self.methods: dict[str, Callable[..., Any]] = {}
        self.results: list[str] = []
        for name, instance in self.by_class.items():
            if load := getattr(instance, "_load_scenario", None):
                config = copy.deepcopy(state["config"].get(name, {}))
                load(config, long_context=state["long_context"])
            self.methods |= {tool: getattr(instance, tool) for tool in installed.tools_of(name)}

    def call(self, name: str, arguments: Json) -> str:
        """The result in the text that BFCL shows and compares. An error that it returns is too."""
        if _digits(name, arguments) > MAX_DIGITS:
            raise ValueError(f"{name} works with at most {MAX_DIGITS} digits.")
        # The classes keep lists that they are given, and change them later.
        self.results.append(_as_text(self.methods[name](**copy.deepcopy(arguments))))
        return self.results[-1]


def _digits(name: str, arguments: Json) -> float:
    """The size of the numbers that a call would build. MathAPI itself sets no limit."""
    match name, arguments:
        case "power", {"base": int(base), "exponent": int(exponent)} if abs(base) > 1:
            return max(0, min(exponent, 10**9)) * math.log10(abs(base))
        case "logarithm" | "square_root", {"precision": int(digits) | float(digits)}:
            return abs(digits)
        case "round_number", {"decimal_places": int(digits)}:
            return abs(digits)
    return 0


def _as_text(result: Any) -> str:
    if isinstance(result, dict):
        with contextlib.suppress(TypeError):  # a Decimal or a date is shown as Python writes it
            return json.dumps(result)
    return str(result)
