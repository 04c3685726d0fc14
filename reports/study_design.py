"""What the study runs and what it asks of each run, fixed before any result was read."""

from dataclasses import dataclass, field
from typing import Any

_NATIVE = {"suite": "weather", "strategy": "native"}
_ENGLISH = ["weather", "orders", "hotel", "stocks"]

# By folder. Every task is run. One suite has too few tool errors, so that run takes four.
RUNS: dict[str, dict[str, Any]] = {
    "weather": {"suite": "weather"},
    "descriptions": _NATIVE | {"factor": "descriptions"},
    "errors": _NATIVE | {"factor": "errors", "level": "opaque", "suite": _ENGLISH},
    "tool-count": _NATIVE | {"factor": "tool-count", "level": [15, 50]},
}
# The models whose native and prompted replies BFCL recorded, with the native folder's ending.
RECORDED = {
    "gpt-4o-2024-08-06": "-FC",
    "claude-3-5-sonnet-20240620": "-FC",
    "open-mistral-nemo-2407": "-FC-Auto",
}


@dataclass(frozen=True)
class Advice:
    """It holds if `metric` is higher for the episodes of `advised` than for those of `other`."""

    text: str
    comparison: str
    run: str | None = None
    advised: dict[str, str] = field(default_factory=dict)
    other: dict[str, str] = field(default_factory=dict)
    metric: str = "success"
    times_fewer: int | None = None  # it also promises this many times fewer failures


def _strategies(text: str, advised: str, other: str, **more: Any) -> Advice:
    sides = {"strategy": advised}, {"strategy": other}
    return Advice(text, f"{advised} − {other}", "weather", *sides, **more)


def _variants(text: str, comparison: str, other: str, advised: str = "original") -> Advice:
    run = other.partition("=")[0]
    return Advice(text, comparison, run, {"variant": advised}, {"variant": other})


ADVICE = [
    _strategies("Use native calling, not ReAct", "native", "react"),
    _strategies("Use native calling, not JSON mode", "native", "json"),
    _strategies("Use a schema, not JSON mode", "structured", "json"),
    _strategies(
        "Native calling is ten times more stable",
        "native",
        "react",
        metric="readable",
        times_fewer=10,
    ),
    _variants("Describe your tools", "as written − none", "descriptions=none"),
    _variants(
        "Say when not to use a tool", "as written − first sentence", "descriptions=first-sentence"
    ),
    _variants("Actionable errors fix recovery", "as written − Error 500", "errors=opaque"),
    _variants("15 tools beat 50", "15 − 50", "tool-count=50", "tool-count=15"),
    Advice("Never swallow an error", "`--factor errors`"),
    Advice("Put many tools behind a router", "`--factor tool-count`"),
    Advice("Name tools verb_noun", "`--factor names`"),
    Advice("Put constraints in the schema", "`--factor constraints`"),
    Advice("Keep arguments flat", "`--factor shape`"),
    Advice("Keep the order of tools stable", "`--factor tool-order`"),
    Advice("Give a few examples", "`--factor examples`"),
    Advice("Allow parallel calls", "`--factor parallel-calls`"),
    Advice("Use temperature 0", "`--factor temperature`"),
]
