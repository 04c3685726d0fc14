"""The study's tables and figures, from its runs."""

import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from study_design import ADVICE, Advice

import bench
from bench.domains.stress import DIALS
from bench.reporting.wording import interval, percent, points
from bench.stats import ALPHA, adjusted_p_values, paired_difference, wilson

_SCORES = {
    "success": "Success",
    "success_unrepaired": "Success without repairs",
    "tool_selection": "Tool selection",
    "arguments_valid": "Arguments valid",
    "hallucinated": "Hallucinated a tool",
    "recovered_planted": "Recovered from a planted error",
    "invented": "Invented, with its tool missing",
}
_COLOURS = {"supported": "#1b7f72", "contradicted": "#b85c12", "not resolved": "#66707c"}


def measure(episodes: pd.DataFrame, advice: Advice, model: str) -> dict[str, Any]:
    """Paired by task, over the tasks that both sides scored."""
    scored = episodes[(episodes["status"] == "scored") & episodes["probe"].isna()]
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
    return {**_names(advice, model), **rates.mean(), **figures}


def _names(advice: Advice, model: str) -> dict[str, str]:
    return {"model": model, "advice": advice.text, "comparison": advice.comparison}


def table(runs: dict[str, bench.Run], model: str, recorded: pd.DataFrame) -> pd.DataFrame:
    """A row for each piece of advice, with Holm's correction over all that were run."""
    rows = [
        measure(runs[advice.run].episodes, advice, model)
        if advice.run in runs
        else {**_names(advice, model), "p": math.nan}
        for advice in ADVICE
    ]
    found = pd.DataFrame([*rows, *recorded.to_dict("records")])
    ordered = found["p"].dropna().sort_values()
    found["p"] = (ordered * range(len(ordered), 0, -1)).cummax().clip(upper=1)
    promised = {advice.text: advice.times_fewer for advice in ADVICE}
    found["verdict"] = [_verdict(row, promised.get(row.advice)) for row in found.itertuples()]
    return found.round(4)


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
    was_run = found["verdict"] != "not run"
    lines = _markdown_table(
        ["Model", "Advice", "Comparison", "Rates", "Effect, points", "n", "p", "Verdict"],
        [
            [
                row.model,
                row.advice,
                row.comparison,
                f"{percent(row.advised)}, {percent(row.other)}",
                f"{points(row.effect)} [{points(row.low)}, {points(row.high)}]",
                f"{row.n:,.0f}",
                f"{row.p:.3f}",
                row.verdict,
            ]
            for row in found[was_run].itertuples()
        ],
    )
    for model, rows in found[~was_run].groupby("model", sort=False):
        missing = "every comparison" if len(rows) == len(ADVICE) else "; ".join(rows["advice"])
        lines += ["", f"**Not run on {model}:** {missing}."]
    return "\n".join(lines)


def conventions(weather: bench.Run) -> str:
    """Each score under each convention, with its interval and n."""
    cells: dict[str, dict[str, str]] = {}
    for row in weather.summary().query("n > 0").itertuples():
        cells.setdefault(row.strategy, {})[row.metric] = _rate(row)
    wide = pd.DataFrame(cells).reindex(_SCORES).dropna(how="all").rename(_SCORES).fillna("")
    return "\n".join(_markdown_table(["", *wide], wide.reset_index().to_numpy().tolist()))


def dials(stress: bench.Run) -> str:
    """The tasks passed on each dial, and the dials that were not run."""
    scored = stress.episodes.query("status == 'scored'")
    dial = scored["tags"].str[0].rename("dial")
    counts = scored.groupby([dial, "strategy"])["success"]
    passed = counts.agg(lambda one: f"{one.sum()} of {len(one)}").unstack()
    passed = passed.reindex([name for name in DIALS if name in passed.index])
    wide = passed[scored["strategy"].unique()].fillna("not scored").reset_index()
    success = stress.summary().query("metric == 'success'").set_index("strategy")
    overall = ["All", *map(_rate, success.loc[wide.columns[1:]].itertuples())]
    lines = _markdown_table(["Passed", *wide.columns[1:]], [*wide.to_numpy().tolist(), overall])
    if missing := [name for name in DIALS if name not in set(dial)]:
        lines += ["", f"**Not run:** the dials {', '.join(missing)}."]
    return "\n".join(lines)


def strong_models(tau2: pd.DataFrame) -> str:
    """The pooled rows of tau2.csv, without the causes that no failure has."""
    pooled = tau2[tau2["recording"].str.startswith("strong models")]
    rows = [
        [row.among.capitalize(), row.measure.capitalize(), f"{row.times} of {row.of}", _rate(row)]
        for row in pooled.rename(columns={"count": "times"}).itertuples()
        if row.times or row.among == "episodes"
    ]
    return "\n".join(_markdown_table(["Among", "Measure", "Episodes", "Mean over tasks"], rows))


def _rate(row: Any) -> str:
    return f"{percent(row.rate)} {interval(row.low, row.high).replace('-', '–')} n={row.n}"


def _markdown_table(header: list[str], rows: list[list[str]]) -> list[str]:
    first, *rest = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return [first, "|---" * len(header) + "|", *rest]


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
    labels = rows["advice"] + "\n" + rows["model"] + ", " + rows["comparison"]
    ax.set_yticks(range(len(rows)), labels, fontsize="small")
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.set_xlabel("gain from following the advice, in points, with 95% interval")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", alpha=0.25)
    return figure
