"""What each variant changed, paired by task with the one that it is set against."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from bench.errors import InputError, suggest
from bench.stats import ALPHA, adjusted_p_values, paired_difference, paired_means, pass_k
from bench.suites.format import ORIGINAL

RATES = ("success", "tool_selection", "arguments_valid", "hallucinated", "recovered")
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

_TASK = ["suite", "task_id"]


def has_variants(episodes: pd.DataFrame) -> bool:
    return bool((episodes["variant"] != ORIGINAL).any())


def effects(episodes: pd.DataFrame, against: str = ORIGINAL) -> pd.DataFrame:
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
        for pair in _rows(cell, against)
    ]
    tested = [(row, changes) for row, changes in found if row["metric"] == "success" and row["n"]]
    if tested:
        by_family = pd.concat([changes for _, changes in tested], axis=1).sort_index()
        p_values = adjusted_p_values(by_family.to_numpy(), two_sided=True)
        for (row, _), p_value in zip(tested, p_values, strict=True):
            direction = "better" if row["effect"] > 0 else "worse"
            verdict = direction if p_value <= ALPHA else "no clear difference"
            row |= {"p_value": p_value, "verdict": row["verdict"] or verdict}
    return pd.DataFrame([row for row, _ in found], columns=list(COLUMNS)).astype(COLUMNS)


def _rows(cell: pd.DataFrame, against: str) -> "Iterator[tuple[dict[str, Any], pd.Series[float]]]":
    k = int(cell["repeat"].max()) + 1
    variants = {str(name): group for name, group in cell.groupby("variant", sort=False)}
    reference = variants.pop(against, cell.iloc[:0])
    before = _by_task(reference, k)
    families = reference.groupby(_TASK)["family"].first()
    for variant, episodes in variants.items():
        after = _by_task(episodes, k)
        tasks = len(episodes.groupby(_TASK))
        for metric in before.columns:
            both = pd.DataFrame({"before": before[metric], "after": after[metric]}).dropna()
            means = both.join(families).groupby("family").mean()
            changes = means["after"] - means["before"]
            gap = paired_means(changes) if metric in AMOUNTS else paired_difference(changes)
            row = {
                "model": cell["model"].iloc[0],
                "strategy": cell["strategy"].iloc[0],
                "variant": variant,
                "against": against,
                "metric": metric,
                "before": means["before"].mean(),
                "after": means["after"].mean(),
                "effect": gap.mean,
                "low": gap.low,
                "high": gap.high,
                "n": gap.n,
                "left_out": tasks - len(both),
                "detectable": gap.detectable,
                "p_value": math.nan,
                "verdict": _why_untested(episodes, gap.n) if metric == "success" else None,
            }
            yield row, changes


def _by_task(episodes: pd.DataFrame, k: int) -> pd.DataFrame:
    scored = episodes[episodes["status"] == "scored"]
    tasks = scored[[*RATES, *AMOUNTS]].astype("float64").groupby([scored[name] for name in _TASK])
    means = tasks.mean()
    if k > 1:
        counts = tasks["success"].agg(["sum", "count"]).itertuples(index=False)
        means.insert(1, f"pass^{k}", [pass_k(int(passes), int(n), k) for passes, n in counts])
    return means


def _why_untested(episodes: pd.DataFrame, n: int) -> str | None:
    """A variant that never reached the model has not been shown to have no effect."""
    if n == 0:
        return "unsupported" if (episodes["status"] == "unsupported").all() else "not scored"
    is_sampling = episodes["variant"].iloc[0].startswith("temperature=")
    if is_sampling and episodes["convention"].str.contains("without temperature").any():
        return "not applied"
    return None
