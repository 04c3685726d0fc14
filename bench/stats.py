"""Rates and their intervals. The unit is the family of tasks, never the episode."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(rate: float, n: int) -> tuple[float, float]:
    """The 95% Wilson interval, which keeps its width at 0% and 100%."""
    if n == 0:
        return math.nan, math.nan
    pull = Z_95**2 / n
    centre = (rate + pull / 2) / (1 + pull)
    margin = Z_95 * math.sqrt(rate * (1 - rate) / n + pull / (4 * n)) / (1 + pull)
    return (0.0 if rate == 0 else centre - margin), (1.0 if rate == 1 else centre + margin)
