"""What each variant changed, paired by task with the one that it is set against."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from bench.analysis.pairing import (
    Changes,
    TaskValues,
    corrected_p_values,
    families_of,
    pair_tasks,
    task_means,
)
from bench.errors import InputError, suggest
from bench.records import Delivery
from bench.stats import ALPHA, pass_k
from bench.store.columns import CELL, HEADLINE_METRICS
from bench.store.snapshot import TaskKey
from bench.suites.format import ORIGINAL

AMOUNTS = ("turns", "input_tokens", "output_tokens", "cached_tokens", "latency_s")
COLUMNS = {
    **dict.fromkeys(("model", "strategy", "variant", "against", "metric"), "str"),
    **dict.fromkeys(("before", "after", "effect", "low", "high"), "float64"),
    "n": "int64",
    "left_out": "int64",
    "detectable": "float64",
    "p_value": "float64",
    "verdict": "str",
}

Deliveries = Mapping[tuple[str, ...], Delivery]  # by model, strategy and variant
# The factors that work through a parameter, which an endpoint may drop.
_PARAMETERS = {"temperature=": "temperature", "parallel-calls": "parallel_tool_calls"}


def has_variants(episodes: pd.DataFrame) -> bool:
    return bool((episodes["variant"] != ORIGINAL).any())


def effects(
    episodes: pd.DataFrame, against: str = ORIGINAL, deliveries: Deliveries | None = None
) -> pd.DataFrame:
    """A row for each model, strategy, variant and metric.

    Only success is tested, with one correction over all its rows. The other metrics explain it.
    """
    known = list(episodes["variant"].unique())
    if not has_variants(episodes):
        raise InputError("this run holds no variant. `bench ablate` makes one that does.")
    if against not in known:
        raise InputError(f'this run has no variant "{against}". {suggest(against, known)}')
    found = [
        pair
        for _, cell in episodes.groupby(["model", "strategy"], sort=False)
        for pair in _rows(cell, deliveries or {}, against)
    ]
    tested = [(row, changes) for row, changes in found if row["metric"] == "success" and row["n"]]
    p_values = corrected_p_values([changes for _, changes in tested], two_sided=True)
    for (row, _), p_value in zip(tested, p_values, strict=True):
        direction = "better" if row["effect"] > 0 else "worse"
        verdict = direction if p_value <= ALPHA else "no clear difference"
        row |= {"p_value": p_value, "verdict": row["verdict"] or verdict}
    return pd.DataFrame([row for row, _ in found], columns=list(COLUMNS)).astype(COLUMNS)


def _rows(
    cell: pd.DataFrame, deliveries: Deliveries, against: str
) -> Iterator[tuple[dict[str, Any], Changes]]:
    k = int(cell["repeat"].max()) + 1
    variants = {str(name): group for name, group in cell.groupby("variant", sort=False)}
    reference = variants.pop(against, cell.iloc[:0])
    before = _by_task(reference, k)
    families = families_of(reference)
    for variant, episodes in variants.items():
        after = _by_task(episodes, k)
        tasks = len(families_of(episodes))
        for metric, values in before.items():
            paired = pair_tasks(values, after[metric], families)
            gap = paired.amount_difference() if metric in AMOUNTS else paired.rate_difference()
            untested = _why_untested(episodes, deliveries, gap.n) if metric == "success" else None
            row = {
                "model": cell["model"].iloc[0],
                "strategy": cell["strategy"].iloc[0],
                "variant": variant,
                "against": against,
                "metric": metric,
                "before": paired.means[0],
                "after": paired.means[1],
                "effect": gap.mean,
                "low": gap.low,
                "high": gap.high,
                "n": gap.n,
                "left_out": tasks - paired.tasks,
                "detectable": gap.detectable,
                "p_value": math.nan,
                "verdict": untested,
            }
            yield row, paired.changes


def _by_task(episodes: pd.DataFrame, k: int) -> dict[str, TaskValues]:
    scored = episodes[episodes["status"] == "scored"]
    values: dict[str, TaskValues] = {"success": task_means(scored, "success")}
    if k > 1:
        tasks = scored["success"].astype("float64").groupby([scored["suite"], scored["task_id"]])
        values[f"pass^{k}"] = {
            TaskKey(*task): pass_k(int(passes), int(n), k)
            for task, passes, n in tasks.agg(["sum", "count"]).itertuples()
        }
    return values | {name: task_means(scored, name) for name in (*HEADLINE_METRICS, *AMOUNTS)}


def _why_untested(episodes: pd.DataFrame, deliveries: Deliveries, n: int) -> str | None:
    """A variant that never reached the model has not been shown to have no effect."""
    if n == 0:
        return "unsupported" if (episodes["status"] == "unsupported").all() else "not scored"
    variant = episodes["variant"].iloc[0]
    dropped = deliveries.get(tuple(episodes[CELL].iloc[0]), Delivery()).dropped
    if any(variant.startswith(factor) and name in dropped for factor, name in _PARAMETERS.items()):
        return "not applied"
    return None
