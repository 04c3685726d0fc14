"""What a retest found: the tasks that broke, those that were cleared, and what it cost."""

from collections import Counter
from collections.abc import Iterator

from bench.analysis.gate.decision import Decision
from bench.analysis.gate.retest import (
    Retest,
    RetestedTask,
    advised_repeats,
    can_retest,
    least_repeats,
)
from bench.helpers.text import plural, shorten
from bench.reporting import wording
from bench.reporting.blocks import Block, Bullets, Entry, Paragraph, Section, Table, Tone

_TONES: dict[str, Tone] = {"broke": "bad", "cleared": "good"}
_MEANINGS = {
    "unclear": "An unclear task did worse again, but not by enough to be sure.",
    "fails on both sides": (
        "A task that fails on both sides passed by luck in the base, or was broken by something"
        " that both sides share now: a tool's body, the model or its server."
    ),
}


def retest_section(retest: Retest, most: int) -> Section:
    counts = Counter(one.finding for one in retest.tasks)
    found = ", ".join(f"{count:,} {finding}" for finding, count in counts.items())
    heading = f"Retest: {found or 'no task got worse'}"
    return Section("retest", heading, "", list(_blocks(retest, most)) if retest.tasks else [])


def suggestion(decision: Decision) -> str:
    """For a gate that is inconclusive."""
    if decision.retest:
        return ""
    if not all(map(can_retest, decision.pairing.pairs)):
        return "An agent cannot be retested, so name the tasks that matter with --must-pass."
    worse = len(decision.worse)
    option = f"--retest {advised_repeats(worse)}"
    if not worse:
        return f"No task got worse. When one does, {option} finds out whether it really broke."
    return (
        f"{plural(worse, 'task')} got worse. To tell a broken task from an unlucky one,"
        f" add {option}."
    )


def _blocks(retest: Retest, most: int) -> Iterator[Block]:
    headers = list(map(Entry, ["task", "base", "new", "p", "", "why"]))
    has_suites = len({one.samples.task.suite for one in retest.tasks}) > 1
    for pair in dict.fromkeys(one.samples.pair for one in retest.tasks):
        tasks = [one for one in retest.tasks if one.samples.pair == pair]
        rows = [_row(one, has_suites) for one in tasks[:most]]
        yield Table(str(pair), headers, rows, is_prose=True)
        if (more := len(tasks) - most) > 0:
            yield Paragraph(f"And {more:,} more, which bench compare --format json lists.")
    findings = {one.finding for one in retest.tasks}
    yield from (Paragraph(text) for finding, text in _MEANINGS.items() if finding in findings)
    if retest.repeats < least_repeats(len(retest.tasks)):
        advised = advised_repeats(len(retest.tasks))
        text = f"--retest {retest.repeats} is too few to show that a task broke. Use {advised}."
        yield Paragraph(text, "warning")
    if retest.not_rebuilt:
        yield Paragraph(
            "The retest cannot rebuild these, so it played them as they are now."
            " It would not see a break that comes from them:",
            "warning",
        )
        yield Bullets([shorten(name, 200) for name in retest.not_rebuilt[:most]])
    if retest.folder:
        yield Paragraph(f"{_cost(retest)} Its episodes are in {retest.folder}.")
        yield Paragraph(
            "The table counts passes in fresh episodes only. p is from Fisher's exact test, and is"
            " corrected over the retested tasks.",
            "muted",
        )


def _row(one: RetestedTask, with_suite: bool) -> list[Entry]:
    task, sides = one.samples.task, (one.samples.base, one.samples.new)
    return [
        Entry(shorten("/".join(task) if with_suite else task.id)),
        *(Entry(f"{side.passes}/{side.scored}") for side in sides),
        Entry("" if one.finding == "not scored" else wording.p_figure(one.p)),
        Entry(one.finding, tone=_TONES.get(one.finding, "warning")),
        Entry("" if one.finding == "cleared" else shorten(one.reason, 200)),
    ]


def _cost(retest: Retest) -> str:
    cost = retest.cost
    tokens = "tokens not reported" if cost.tokens is None else plural(cost.tokens, "token")
    price = "no price known" if cost.usd is None else f"${cost.usd:,.4f}"
    return f"The retest's cost: {plural(cost.episodes, 'episode')}, {tokens}, {price}."
