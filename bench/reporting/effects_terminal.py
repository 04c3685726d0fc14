"""An ablation in the terminal."""

from rich.console import Console

from bench.analysis.run_set import RunSet
from bench.helpers.text import plural
from bench.reporting.blocks import Entry, Table
from bench.reporting.sections.effects import (
    METHOD,
    effect_entry,
    effect_findings,
    effects_of,
    from_to,
    metric_table,
)
from bench.reporting.terminal import plain, show, show_spending, table, why_unscored
from bench.store.stored_run import StoredRun

_VARIANTS_ACROSS = 2


def show_effects(console: Console, run: StoredRun) -> None:
    run_set = RunSet([run])
    found = effects_of(run_set)
    assert found is not None
    tasks = plural(len(run.episodes[["suite", "task_id"]].drop_duplicates()), "task")
    done = f"{len(run.episodes):,} of {plural(run.planned, 'episode')}"
    show(console, plain(f"{', '.join(run.info.selected)}: {tasks}, {done}", "bold"))
    remarks = {cell.key: cell.remarks for cell in run_set.cells}
    for finding in effect_findings(found):
        of_model = found[found["model"] == finding.model]
        for strategy, cell in of_model.groupby("strategy", sort=False):
            as_sent = ", ".join([str(strategy), *remarks.get((finding.model, str(strategy)), ())])
            show(console, plain(f"\n{finding.model}: {as_sent}", "bold"))
            success = table("variant ", "success ", "effect in points")
            for row in cell[cell["metric"] == "success"].itertuples():
                entry = effect_entry(row)
                said = plain(_text(entry), "bold" if entry.mark else "")
                success.add_row(plain(f"{row.variant} "), plain(f"{from_to(row)} "), said)
            show(console, success)
            _show_others(console, metric_table("", cell[cell["metric"] != "success"]))
        console.print()
        for sentence in (finding.answer, *finding.details):
            show(console, plain(sentence))
    for cell_key, episodes in run.overview.groupby(["model", "strategy", "variant"], sort=False):
        for why in why_unscored(episodes):
            show(console, plain(f"\nNot scored in {', '.join(map(str, cell_key))}: {why}"))
    show(console, plain(f"\n{METHOD}", "dim"))
    show_spending(console, run)
    if run.overview["replayed_turns"].any():
        console.print("They have no latency. To compare that, run with --no-cache.")


def _show_others(console: Console, others: Table) -> None:
    for start in range(1, len(others.headers) if others.rows else 0, _VARIANTS_ACROSS):
        header, *rows = (
            [f"{_text(entry)} " for entry in (row[0], *row[start : start + _VARIANTS_ACROSS])]
            for row in (others.headers, *others.rows)
        )
        laid_out = table(*header)
        for row in rows:
            laid_out.add_row(*map(plain, row))
        console.print()
        show(console, laid_out)


def _text(entry: Entry) -> str:
    return " ".join(filter(None, [entry.text, entry.detail, entry.mark]))
