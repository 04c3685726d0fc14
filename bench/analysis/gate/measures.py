"""How each metric moved, and which tasks flipped."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bench import stats
from bench.analysis.gate.pairing import Pair, Pairing
from bench.analysis.gate.snapshot import TaskKey, TaskOutcome, mean

# Few, because each one costs power. `recovered` is only shown: a model that makes fewer
# mistakes is judged on other errors.
GATED_METRICS = ("success", "tool_selection", "arguments_valid", "hallucinated")
LOWER_IS_BETTER = ("hallucinated",)

_ROUNDING_DIGITS = 12  # a family whose gains and losses cancel has not moved

Finding = Literal["regressed", "improved", "no clear difference", "not gated"]


@dataclass(frozen=True, slots=True)
class Movement:
    """One metric of one pair of cells, on the tasks to which it applies on both sides."""

    pair: Pair
    metric: str
    base: float
    new: float
    difference: stats.Difference
    p: float  # that it got worse, adjusted over every gated movement; NaN if not gated
    finding: Finding


@dataclass(frozen=True, slots=True)
class Flip:
    """A task whose share of passing repeats changed."""

    pair: Pair
    task: TaskKey
    base: TaskOutcome
    new: TaskOutcome

    @property
    def is_worse(self) -> bool:
        return self.new.rate("success") < self.base.rate("success")

    @property
    def reason(self) -> str:
        """Why the worse side failed."""
        return why_failed(self.new if self.is_worse else self.base)


def why_failed(outcome: TaskOutcome) -> str:
    if (trial := outcome.first_failure) is None:
        return ""
    cause = trial.ending.replace("_", " ")
    return f"{cause}: {trial.reason}" if trial.reason else cause


def movements_of(pairing: Pairing) -> list[Movement]:
    k = min(pairing.base.repeats, pairing.new.repeats)
    metrics = [*GATED_METRICS, "recovered", *([f"pass^{k}"] if k > 1 else [])]
    rates, differences = {}, {}
    for pair in pairing.pairs:
        for metric in metrics:
            base, new = _paired_rates(pairing, pair, metric)
            if new:
                rates[pair, metric] = mean(base.values()), mean(new.values())
                differences[pair, metric] = {
                    family: round(new[family] - base[family], _ROUNDING_DIGITS) for family in new
                }

    # Sorted, so that the order of a suite's tasks cannot change a verdict.
    families = sorted({family for column in differences.values() for family in column})
    gated = [(pair, metric) for pair, metric in differences if metric in GATED_METRICS]
    gains = np.empty((len(families), len(gated)))
    for index, (pair, metric) in enumerate(gated):
        gains[:, index] = [differences[pair, metric].get(family, np.nan) for family in families]
        gains[:, index] *= -1 if metric in LOWER_IS_BETTER else 1
    worse = dict(zip(gated, stats.adjusted_p_values(gains).tolist(), strict=True))
    better = dict(zip(gated, stats.adjusted_p_values(-gains).tolist(), strict=True))
    return [
        Movement(
            *key,
            *rates[key],
            stats.paired_difference(list(by_family.values())),
            worse.get(key, math.nan),
            _finding(worse[key], better[key]) if key in worse else "not gated",
        )
        for key, by_family in differences.items()
    ]


def flips_of(pairing: Pairing) -> list[Flip]:
    """Those for the worse come first."""
    flips = []
    for pair in pairing.pairs:
        for task in pairing.shared:
            base = pairing.base.cells[pair.base].outcomes[task]
            new = pairing.new.cells[pair.new].outcomes[task]
            if base.scored and new.scored and base.rate("success") != new.rate("success"):
                flips.append(Flip(pair, task, base, new))
    return sorted(flips, key=lambda flip: not flip.is_worse)


def _paired_rates(
    pairing: Pairing, pair: Pair, metric: str
) -> tuple[dict[str, float], dict[str, float]]:
    before, after = pairing.base.cells[pair.base].outcomes, pairing.new.cells[pair.new].outcomes
    base, new = {}, {}
    for task in pairing.shared:
        old_rate, new_rate = before[task].rate(metric), after[task].rate(metric)
        if not math.isnan(new_rate - old_rate):
            base[task], new[task] = old_rate, new_rate
    return pairing.new.by_family(base), pairing.new.by_family(new)


def _finding(p_worse: float, p_better: float) -> Finding:
    if p_worse <= stats.ALPHA:
        return "regressed"
    return "improved" if p_better <= stats.ALPHA else "no clear difference"
