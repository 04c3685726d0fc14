"""How each metric moved, and which tasks flipped."""

import math
from dataclasses import dataclass
from typing import Literal

from bench import stats
from bench.analysis.gate.pairing import Pair, Pairing
from bench.analysis.pairing import PairedTasks, corrected_p_values, pair_tasks
from bench.store.snapshot import TaskKey, TaskOutcome

# Few, because each one costs power. `recovered` is only shown: a model that makes fewer
# mistakes is judged on other errors.
GATED_METRICS = ("success", "tool_selection", "arguments_valid", "hallucinated")
LOWER_IS_BETTER = ("hallucinated",)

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
    every = {(pair, m): _paired(pairing, pair, m) for pair in pairing.pairs for m in metrics}
    measured = {key: paired for key, paired in every.items() if paired.tasks}
    gains = {
        (pair, metric): (paired.swapped() if metric in LOWER_IS_BETTER else paired)
        for (pair, metric), paired in measured.items()
        if metric in GATED_METRICS
    }
    worse = dict(zip(gains, corrected_p_values([g.changes for g in gains.values()]), strict=True))
    losses = [gain.swapped().changes for gain in gains.values()]
    better = dict(zip(gains, corrected_p_values(losses), strict=True))
    return [
        Movement(
            *key,
            *paired.means,
            paired.rate_difference(),
            worse.get(key, math.nan),
            _finding(worse[key], better[key]) if key in worse else "not gated",
        )
        for key, paired in measured.items()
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


def _paired(pairing: Pairing, pair: Pair, metric: str) -> PairedTasks:
    before, after = (
        {task: outcomes[task].rate(metric) for task in pairing.shared}
        for outcomes in (
            pairing.base.cells[pair.base].outcomes,
            pairing.new.cells[pair.new].outcomes,
        )
    )
    return pair_tasks(before, after, pairing.new.families)


def _finding(p_worse: float, p_better: float) -> Finding:
    if p_worse <= stats.ALPHA:
        return "regressed"
    return "improved" if p_better <= stats.ALPHA else "no clear difference"
