"""How often each strategy succeeded, and how sure that is."""

import math
from dataclasses import replace

import pandas as pd

from bench.analysis.gaps import Gap
from bench.analysis.rates import Rate, rates_by
from bench.analysis.run_set import CELL, CellEpisodes, RunSet
from bench.helpers.text import plural
from bench.reporting import wording
from bench.reporting.blocks import Entry, IntervalPlot, Section, Span, Table
from bench.reporting.content.entries import by_strategy, rate_entry, strategy_entry
from bench.reporting.content.findings import Recommendation
from bench.reporting.wording import points
from bench.stats import pass_k

_METRICS = (
    "success",
    "success_unrepaired",
    "tool_selection",
    "arguments_valid",
    "arguments_correct",
    "hallucinated",
    "recovered",
)
_RULED_OUT_BY_A_SCHEMA = ("arguments_valid", "hallucinated")
_UNSCORED = {"infra_error": "lost to the endpoint", "unsupported": "unsupported"}


def rates(run_set: RunSet) -> Section:
    tables = [_rate_table(run_set, cells) for cells in run_set.models.values()]
    lead = (
        "Each figure has its 95% interval, and n: the independent tasks that it applies to. "
        "Repeats and paraphrases of a task count once."
    )
    notes = [
        "Without repairs: success when a reply that the parser had to mend counts as a failure."
    ]
    if any(len(table.headers) > len(_METRICS) + 2 for table in tables):
        notes.append("pass^k: the chance that a task passes k times out of k.")
    if any(is_enforced(cell, "hallucinated") for cell in run_set.cells):
        notes.append(
            "Enforced: the server holds replies to a schema, so valid arguments and "
            "real tool names are not the model's merit."
        )
    for cell in run_set.cells:
        unscored = cell.episodes[cell.episodes["status"] != "scored"]
        for status, group in unscored.groupby("status"):
            count = f"{plural(len(group), 'episode')} {_UNSCORED[str(status)]}"
            notes.append(
                f"{cell.model}, {cell.strategy}: {count}: {group['reason'].mode().iloc[0]}"
            )
    return Section("rates", "Rates", lead, tables, notes)


def intervals(run_set: RunSet, found: list[Recommendation]) -> Section:
    success = rates_by(run_set.episodes, "success", CELL)
    ticks = {tick / 4: f"{tick * 25}%" for tick in range(5)}
    plots = []
    for finding in found:
        spans = [
            _success_span(cell, success.get(cell.key), cell is finding.winner)
            for cell in run_set.models[finding.model]
        ]
        plots.append(IntervalPlot(finding.model, ("strategy", "success"), ticks, spans))
    lead = (
        "The dot is the rate of success, and the line its 95% interval. Two lines can overlap "
        "where the difference is clear, because the strategies met the same tasks."
    )
    return Section("intervals", "Intervals", lead, plots)


def differences(found: list[Recommendation]) -> Section:
    gaps = [pair.difference for finding in found for pair in finding.pairs]
    step = 0.1 if all(gap.high - gap.low < 0.4 and gap.high < 0.4 for gap in gaps) else 0.25
    first = math.floor(min([-0.01, *(gap.low for gap in gaps)]) / step)
    last = math.ceil(max([0.01, *(gap.high for gap in gaps)]) / step)
    ticks = {tick * step: points(tick * step) for tick in range(first, last + 1)}
    plots = [
        IntervalPlot(
            finding.model,
            ("pair", "difference in points"),
            ticks,
            [_pair_span(pair) for pair in sorted(finding.pairs, key=lambda p: -p.difference.mean)],
        )
        for finding in found
        if finding.pairs
    ]
    lead = (
        "Success of one strategy minus another, in points, on the tasks that both scored. "
        "A difference is clear when p is at most 0.05 after one correction over this report's "
        f"{plural(len(gaps), 'comparison')}. The intervals are not corrected, so one can miss "
        "zero without being clear."
    )
    return Section("differences", "Differences", lead, plots)


def by_tag(run_set: RunSet) -> Section:
    tagged = run_set.episodes[[*CELL, "family", "tags", "success"]].explode("tags")
    success = rates_by(tagged.reset_index(drop=True), "success", [*CELL, "tags"])
    tables = []
    for cells in run_set.models.values():
        rows = []
        for tag in tagged["tags"].dropna().unique():
            found = [success.get((*cell.key, tag)) for cell in cells]
            if any(found):
                rows.append((Entry(tag), [_with_bar(rate) for rate in found]))
        if rows:
            tables.append(by_strategy("tag", cells, rows))
    lead = "Success on the tasks with each tag. Small groups have wide intervals."
    return Section("tags", "Kinds of task", lead, tables, is_folded=True)


def is_enforced(cell: CellEpisodes, metric: str) -> bool:
    """JSON mode enforces only syntax: any name and any argument can still be written."""
    has_schema = cell.delivery.enforced and cell.episodes["plain_strategy"].iloc[0] != "json"
    return has_schema and metric in _RULED_OUT_BY_A_SCHEMA


def _rate_table(run_set: RunSet, cells: list[CellEpisodes]) -> Table:
    episodes = pd.concat([cell.episodes for cell in cells])
    columns = {metric: rates_by(episodes, metric, CELL) for metric in _METRICS}
    titles = wording.METRIC_TITLES | {"success_unrepaired": "without repairs"}
    k = run_set.runs[episodes["run"].iloc[0]].info.settings.repeats
    if k > 1:
        columns[f"pass^{k}"] = rates_by(_pass_k_by_task(episodes, k), "pass_k", CELL)
    rows = []
    for cell in cells:
        if cell.why_empty:
            rows.append([strategy_entry(cell), Entry(cell.why_empty, is_absent=True)])
            continue
        figures = [
            rate_entry(column.get(cell.key), "enforced" if is_enforced(cell, metric) else "")
            for metric, column in columns.items()
        ]
        unscored = len(cell.episodes) - len(cell.scored)
        count = Entry(f"{len(cell.scored):,}", f"({unscored:,} not scored)" if unscored else "")
        rows.append([strategy_entry(cell), *figures, count])
    headers = ["strategy", *(titles.get(name, name) for name in columns), "episodes scored"]
    return Table(cells[0].model, list(map(Entry, headers)), rows)


def _pass_k_by_task(episodes: pd.DataFrame, k: int) -> pd.DataFrame:
    tasks = episodes.groupby([*CELL, "suite", "family", "task_id"])["success"].agg(["sum", "count"])
    chances = [pass_k(int(passes), int(n), k) for passes, n in tasks.itertuples(index=False)]
    return tasks.assign(pass_k=chances).reset_index()


def _success_span(cell: CellEpisodes, rate: Rate | None, is_winner: bool) -> Span:
    if rate is None:
        return Span(strategy_entry(cell), Entry(str(cell.why_empty), is_absent=True), None)
    return Span(strategy_entry(cell), rate_entry(rate), (rate.low, rate.rate, rate.high), is_winner)


def _pair_span(pair: Gap) -> Span:
    gap, sides = pair.difference, (pair.ahead, pair.behind)
    remarks = "; ".join(
        f"{cell.strategy}: {', '.join(cell.remarks)}" for cell in sides if cell.remarks
    )
    label = Entry(f"{pair.ahead.strategy} − {pair.behind.strategy}", remarks)
    p_value = "p<0.001" if pair.p_value < 0.001 else f"p={pair.p_value:.3f}"
    left_out = f", {plural(pair.left_out, 'task')} left out" if pair.left_out else ""
    detail = f"[{points(gap.low)}, {points(gap.high)}] n={gap.n:,} {p_value}{left_out}"
    value = Entry(points(gap.mean), detail, "clear" if pair.is_clear else "")
    return Span(label, value, (gap.low, gap.mean, gap.high), pair.is_clear)


def _with_bar(rate: Rate | None) -> Entry:
    entry = rate_entry(rate)
    return replace(entry, bar=rate.rate) if rate else entry
