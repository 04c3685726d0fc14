"""The study's table and forest plot, from its runs."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from study_design import ADVICE, Advice

import bench
from bench.reporting.wording import percent, points
from bench.stats import ALPHA, adjusted_p_values, paired_difference, wilson

_COLOURS = {"supported": "#1b7f72", "contradicted": "#b85c12", "not resolved": "#66707c"}


def measure(episodes: pd.DataFrame, advice: Advice) -> dict[str, Any]:
    """Paired by task, over the tasks that both sides scored."""
    scored = episodes[episodes["status"] == "scored"]
    scored = scored.assign(readable=scored["format"] != "malformed")
    sides = {}
    for name, where in (("advised", advice.advised), ("other", advice.other)):
        side = scored[(scored[list(where)] == pd.Series(where)).all(axis=1)]
        tasks = [side["family"], side["suite"], side["task_id"]]
        sides[name] = side[advice.metric].astype("float64").groupby(tasks).mean()
    rates = pd.DataFrame(sides).dropna().groupby(level="family").mean()
    changes = (rates["advised"] - rates["other"]).to_numpy()
    gap = paired_difference(changes)
    (p_value,) = adjusted_p_values(changes[:, None], two_sided=True) if gap.n else [math.nan]
    figures = {"effect": gap.mean, "low": gap.low, "high": gap.high, "n": gap.n, "p": p_value}
    return {"advice": advice.text, "comparison": advice.comparison, **rates.mean(), **figures}


def table(runs: Path, recorded: pd.DataFrame) -> pd.DataFrame:
    """One row for each piece of advice, with Holm's correction over all that were run."""
    rows = [
        measure(bench.load(runs / advice.run).episodes, advice)
        if advice.run
        else {"advice": advice.text, "comparison": advice.comparison}
        for advice in ADVICE
    ]
    found = pd.DataFrame([*rows, *recorded.to_dict("records")])
    ordered = found["p"].dropna().sort_values()
    found["p"] = (ordered * range(len(ordered), 0, -1)).cummax().clip(upper=1)
    promised = {advice.text: advice.times_fewer for advice in ADVICE}
    found["verdict"] = [_verdict(row, promised.get(row.advice)) for row in found.itertuples()]
    return found.sort_values("p", key=pd.Series.isna, kind="stable").round(4)


def _verdict(row: Any, times_fewer: int | None) -> str:
    if math.isnan(row.p):
        return "not run"
    if times_fewer:
        # The rates of failure at their most and least favourable, within their intervals.
        advised, other = (wilson(1 - rate, int(row.n)) for rate in (row.advised, row.other))
        if other[1] < times_fewer * advised[0]:
            return "contradicted"
        return "supported" if other[0] >= times_fewer * advised[1] else "not resolved"
    if row.p > ALPHA:
        return "not resolved"
    return "supported" if row.effect > 0 else "contradicted"


def as_markdown(found: pd.DataFrame) -> str:
    lines = ["| Advice | Comparison | Rates | Effect, points | n | p | Verdict |", "|---" * 7 + "|"]
    for row in found.itertuples():
        figures = [""] * 4
        if row.verdict != "not run":
            figures = [
                f"{percent(row.advised)}, {percent(row.other)}",
                f"{points(row.effect)} [{points(row.low)}, {points(row.high)}]",
                f"{row.n:,.0f}",
                f"{row.p:.3f}",
            ]
        lines.append(f"| {' | '.join([row.advice, row.comparison, *figures, row.verdict])} |")
    return "\n".join(lines)


def forest(found: pd.DataFrame) -> Figure:
    rows = found[found["verdict"] != "not run"]
    figure = Figure(figsize=(9, 1 + 0.5 * len(rows)), layout="constrained")
    ax = figure.add_subplot()
    for place, row in enumerate(rows.itertuples()):
        colour = _COLOURS[row.verdict]
        ax.plot([row.low * 100, row.high * 100], [place] * 2, color=colour, linewidth=1.8)
        ax.plot(row.effect * 100, place, "o", color=colour, markersize=7)
        beside = {"va": "center", "color": colour, "transform": ax.get_yaxis_transform()}
        ax.text(1.02, place, f"{row.verdict}, n={row.n:,.0f}", **beside)
    ax.axvline(0, color="#5b6470", linewidth=0.8)
    ax.set_yticks(range(len(rows)), rows["advice"] + "\n" + rows["comparison"], fontsize="small")
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.set_xlabel("gain from following the advice, in points, with 95% interval")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", alpha=0.25)
    return figure
