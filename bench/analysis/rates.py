"""Episodes to rates. Repeats and paraphrases of a task share a family, which counts once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import pandas as pd

from bench.stats import wilson
from bench.store.columns import CELL

_COLUMNS = [*CELL, "convention", "metric", "rate", "n", "low", "high", "episodes"]


@dataclass(frozen=True, slots=True)
class Rate:
    """A rate over `n` families, with its 95% interval."""

    rate: float
    n: int
    low: float
    high: float


def summarise(episodes: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    """`n` counts the families that a metric applies to; with none, the rate is missing."""
    rows = []
    for cell, group in episodes.groupby(CELL, sort=False):
        convention = effective_convention(group)
        values = group[list(metrics)].astype("float64")
        by_family = values.groupby(group["family"], sort=False).mean()
        for metric in metrics:
            rate, n = by_family[metric].mean(), int(by_family[metric].count())
            rows.append(
                (*cell, convention, metric, rate, n, *wilson(rate, n), values[metric].count())
            )
    return pd.DataFrame(rows, columns=_COLUMNS)


def rates_by(frame: pd.DataFrame, column: str, by: list[str]) -> dict[Hashable, Rate]:
    """The rate of `column` in each group. A group that it never applies to is left out."""
    keys = [frame[name] for name in (*by, "family")]
    families = frame[column].astype("float64").groupby(keys, sort=False).mean().dropna()
    groups = families.groupby(level=by, sort=False).agg(["mean", "count"])
    return {key: Rate(rate, n, *wilson(rate, n)) for key, rate, n in groups.itertuples()}


def effective_convention(cell: pd.DataFrame) -> str:
    """The strategy's name, with all that is known of how its requests really went."""
    remarks = (remark for said in cell["convention"].unique() for remark in said.split(", "))
    is_unsupported = (cell["status"] == "unsupported").all()
    return ", ".join(dict.fromkeys([*remarks, *(["unsupported"] if is_unsupported else [])]))
