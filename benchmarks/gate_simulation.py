"""Measure the gate on synthetic runs: false alarms, power, and the coverage of its intervals.

Prints the tables of docs/statistics.md. No model runs, and the seed is fixed.
"""

import argparse
import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from bench import stats

STRATEGIES = 3
SIZES = ((30, 1), (30, 3), (100, 1), (100, 3), (300, 1), (300, 3))  # tasks, repeats
DROPS = (0.05, 0.10, 0.20)
# An episode succeeds when it clears each step: a real tool, the right one, valid arguments,
# and all the rest.
STEP_RATES = (0.98, 0.92, 0.95, 0.925)
SUCCESS = math.prod(STEP_RATES)
DIFFICULTY_SHARE = 0.8  # of an episode's variance; the rest is sampling noise
COMMON_SHARE = 0.5  # of difficulty, the same under every strategy
REDRAWN_SHARE = 0.2  # of difficulty, by an edit that changes nothing on average
FLIPS = 999  # fewer than the gate's, for speed; the test is valid with any number
PARAPHRASES = 5

_THRESHOLDS = np.array([NormalDist().inv_cdf(rate) for rate in STEP_RATES])

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Scenario:
    families: int
    repeats: int = 1
    drop: float = 0.0  # in the first strategy's success, through the choice of tool
    edited: bool = True
    paraphrases: int = 1


@dataclass(frozen=True)
class Measured:
    alarms: float
    rate_coverage: float
    difference_coverage: float
    detectable: float


def simulate(scenario: Scenario, trials: int, seed: int = 0) -> Measured:
    generator = np.random.default_rng(seed)
    return Measured(*np.mean([_trial(scenario, generator) for _ in range(trials)], axis=0))


def _trial(scenario: Scenario, generator: np.random.Generator) -> tuple[bool, bool, bool, float]:
    n = scenario.families
    difficulty = _difficulty(n, generator)
    base = _run(scenario, difficulty, np.zeros((n, STRATEGIES), dtype=bool), generator)
    if scenario.edited:
        difficulty = _mix(_difficulty(n, generator), difficulty, REDRAWN_SHARE)
    broken = np.zeros((n, STRATEGIES), dtype=bool)
    broken[:, 0] = generator.random(n) < scenario.drop / SUCCESS
    gains = _run(scenario, difficulty, broken, generator) - base

    p_values = stats.adjusted_p_values(gains.reshape(n, -1), flips=FLIPS)
    low, high = stats.wilson(float(base[:, 0, 0].mean()), n)
    difference = stats.paired_difference(gains[:, 0, 0])
    return (
        bool(p_values.min() <= stats.ALPHA),
        low <= SUCCESS <= high,
        difference.low <= -scenario.drop <= difference.high,
        difference.detectable,
    )


def _difficulty(families: int, generator: np.random.Generator) -> Array:
    common = generator.standard_normal((families, 1, len(STEP_RATES)))
    own = generator.standard_normal((families, STRATEGIES, len(STEP_RATES)))
    return _mix(common, own, COMMON_SHARE)


def _mix(first: Array, second: Array, share_of_first: float) -> Array:
    return math.sqrt(share_of_first) * first + math.sqrt(1 - share_of_first) * second


def _run(
    scenario: Scenario, difficulty: Array, broken: NDArray[np.bool_], generator: np.random.Generator
) -> Array:
    """Families × strategies × the four gated metrics, each turned so that higher is better."""
    noise = generator.standard_normal((scenario.repeats * scenario.paraphrases, *difficulty.shape))
    cleared = _mix(difficulty, noise, DIFFICULTY_SHARE) < _THRESHOLDS
    real_tool, right_tool, valid, rest = np.moveaxis(cleared, -1, 0)
    selection = real_tool & right_tool & ~broken
    rates: Array = np.stack([selection & valid & rest, selection, valid, real_tool], -1).mean(0)
    return rates


def _print_table(headers: list[str], rows: list[list[str]]) -> None:
    for row in (headers, ["---"] * len(headers), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="for each figure")
    trials = parser.parse_args().trials
    sizes = {f"{tasks} × {repeats}": (tasks, repeats, 1) for tasks, repeats in SIZES}
    sizes[f"30 families of {PARAPHRASES} × 1"] = (30, 1, PARAPHRASES)

    gate, coverage = [], []
    for seed, (size, (families, repeats, paraphrases)) in enumerate(sizes.items()):
        changes = [(0.0, False), (0.0, True), *((drop, True) for drop in DROPS)]
        measured = [
            simulate(Scenario(families, repeats, *change, paraphrases), trials, seed)
            for change in changes
        ]
        rerun, neutral, *dropped = measured
        alarms = [f"{one.alarms:.1%}" for one in (rerun, neutral)]
        power = [f"{one.alarms:.0%}" for one in dropped]
        gate.append([size, *alarms, *power, f"{neutral.detectable * 100:.0f}"])
        differences = [f"{one.difference_coverage:.1%}" for one in (neutral, *dropped)]
        coverage.append([size, f"{rerun.rate_coverage:.1%}", *differences])

    drops = [f"Drop of {drop * 100:.0f}" for drop in DROPS]
    _print_table(["Tasks × repeats", "Rerun", "Neutral edit", *drops, "Stated detectable"], gate)
    _print_table(["Tasks × repeats", "Success rate", "Neutral edit", *drops], coverage)


if __name__ == "__main__":
    main()
