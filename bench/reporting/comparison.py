"""A comparison as a person reads it: plain blocks, which each format escapes and lays out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench.analysis.gate.coverage import scored_on_both_sides
from bench.analysis.gate.decision import Decision
from bench.analysis.gate.measures import Flip, Movement
from bench.analysis.gate.pairing import Pair, Pairing
from bench.analysis.gate.snapshot import TaskKey, TaskOutcome
from bench.helpers.text import plural, shorten
from bench.reporting import wording
from bench.reporting.wording import points, smallest_gap
from bench.stats import wilson

_MOST_LISTED = 20
_MOST_NAMED = 5
_MOST_DIFF_LINES = 40
_LONGEST_DIFF_LINE = 2000
_LEGEND = (
    "Rates and changes come with 95% intervals; changes are in points. n counts the tasks that a"
    " metric applies to on both sides, paraphrases once. p tests for a change for the worse, and"
    " is corrected over all tables together."
)


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Diff:
    name: str
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Grid:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Paragraph | Bullets | Diff | Grid


def outline(decision: Decision) -> Iterator[Block]:
    """The answer first, then what was edited, what moved, and which tasks."""
    pairing = decision.pairing
    yield Heading(headline(decision), level=1)
    problems = [c for s in ("failed", "incomplete") for c in decision.checks if c.status == s]
    if problems:
        yield Bullets([str(check) for check in problems[:_MOST_LISTED]])
        yield from _rest(problems)
    elif decision.verdict == "inconclusive":
        yield Paragraph(caveat(decision))
    yield Paragraph(f"{pairing.base.name} -> {pairing.new.name}")
    yield from _changes(decision)
    yield from _movements(decision)
    yield from _flips(decision)
    if left_out := list(_left_out(pairing)):
        yield Heading("Not compared")
        yield Bullets(left_out)


def headline(decision: Decision) -> str:
    findings = {movement.finding for movement in decision.movements}
    match decision.verdict:
        case "regressed" if "regressed" in findings:
            return "FAILED: the new run regressed"
        case "regressed":
            return "FAILED: the new run breaks a rule"
        case "incomplete":
            return "INCOMPLETE: too little was scored to tell"
    found = "a metric improved" if "improved" in findings else "no clear difference"
    if decision.verdict == "inconclusive":
        return f"PASSED, but inconclusive: {found}"
    return (
        f"PASSED: {found}, and a drop of over {decision.rules.margin * 100:g} points is ruled out"
    )


def caveat(decision: Decision) -> str:
    return (
        f"These tasks cannot rule out a drop in success of {decision.rules.margin * 100:g} points."
    )


def title(pairing: Pairing, pair: Pair) -> str:
    """The cells, with the convention as it really went on the wire."""
    base = pair.base.labelled(pairing.base.cells[pair.base].convention)
    new = pair.new.labelled(pairing.new.cells[pair.new].convention)
    return new if base == new else f"{base} -> {new}"


def _changes(decision: Decision) -> Iterator[Block]:
    if not (decision.pairing.pairs or decision.changes):
        return
    yield Heading("What changed")
    if not decision.changes:
        yield Paragraph("Nothing in the prompts, tools, tasks or settings of what was compared.")
    for change in decision.changes[:_MOST_LISTED]:
        if not change.diff:
            yield Paragraph(f"{change.name} (the baseline keeps only a fingerprint of it)")
            continue
        lines = [
            line if len(line) <= _LONGEST_DIFF_LINE else f"{line[:_LONGEST_DIFF_LINE]}…"
            for line in change.diff[:_MOST_DIFF_LINES]
        ]
        hidden = len(change.diff) - len(lines)
        yield Diff(change.name, [*lines, f"  ... and {hidden:,} more"] if hidden else lines)
    yield from _rest(decision.changes)


def _movements(decision: Decision) -> Iterator[Block]:
    if not decision.movements:
        return
    yield Heading("Metrics")
    headers = ("metric", "base", "new", "change", "n", "p", "")
    for pair in decision.pairing.pairs:
        if movements := [one for one in decision.movements if one.pair == pair]:
            yield Grid(title(decision.pairing, pair), headers, [_row(one) for one in movements])
            if movements[0].finding == "no clear difference":
                yield Paragraph(_sensitivity(movements[0]))
    yield Paragraph(_LEGEND)


def _row(movement: Movement) -> list[str]:
    change, n, p = movement.difference, movement.difference.n, movement.p
    rates = (movement.base, movement.new)
    return [
        wording.METRIC_TITLES.get(movement.metric, movement.metric),
        *(f"{wording.percent(rate)} {wording.interval(*wilson(rate, n))}" for rate in rates),
        f"{points(change.mean)} [{points(change.low)}, {points(change.high)}]",
        str(n),
        "" if math.isnan(p) else "<.001" if p < 0.001 else f"{p:.3f}",
        "" if movement.finding == "no clear difference" else movement.finding,
    ]


def _sensitivity(movement: Movement) -> str:
    difference = movement.difference
    opening = f"No clear difference in {movement.metric}."
    tasks = plural(difference.n, "task")
    if difference.detectable == 1:
        return f"{opening} With {tasks}, even a large one can be missed."
    size = smallest_gap(difference.detectable)
    return f"{opening} Smallest that {tasks} could show: {size}."


def _flips(decision: Decision) -> Iterator[Block]:
    if not decision.movements:
        return
    worse = sum(flip.is_worse for flip in decision.flips)
    counts = f"{worse:,} worse, {len(decision.flips) - worse:,} better"
    yield Heading(f"Flipped tasks: {counts if decision.flips else 'none'}")
    has_suites = len({task.suite for task in decision.pairing.shared}) > 1
    for pair in decision.pairing.pairs:
        if flips := [flip for flip in decision.flips if flip.pair == pair]:
            rows = [_flip_row(flip, has_suites) for flip in flips[:_MOST_LISTED]]
            yield Grid(title(decision.pairing, pair), ("task", "base", "new", "why"), rows)
            yield from _rest(flips)


def _flip_row(flip: Flip, with_suite: bool) -> list[str]:
    return [
        shorten("/".join(flip.task) if with_suite else flip.task.id),
        _passes(flip.base),
        _passes(flip.new),
        shorten(flip.reason if flip.is_worse else f"was {flip.reason}", 200),
    ]


def _passes(outcome: TaskOutcome) -> str:
    if outcome.scored > 1:
        return f"{outcome.passes}/{outcome.scored}"
    return "pass" if outcome.passes else "fail"


def _left_out(pairing: Pairing) -> Iterator[str]:
    for tasks, why in (
        (pairing.only_base, "only in the base"),
        (pairing.only_new, "only in the new run"),
        (pairing.redefined, "whose expectation changed"),
    ):
        if tasks:
            yield f"{plural(len(tasks), 'task')} {why}: {_some(tasks)}"
    for pair in pairing.pairs:
        if unscored := len(pairing.shared) - scored_on_both_sides(pairing, pair):
            yield f"{pair}: {plural(unscored, 'task')} not scored on both sides"
    for cell in pairing.left_out:
        results = pairing.new.cells.get(cell) or pairing.base.cells[cell]
        yield f"{cell}: {'unsupported' if results.is_unsupported else 'not paired'}"


def _some(tasks: Sequence[TaskKey]) -> str:
    named = ", ".join(shorten(task.id) for task in tasks[:_MOST_NAMED])
    return f"{named}, ..." if len(tasks) > _MOST_NAMED else named


def _rest(listed: Sequence[object]) -> Iterator[Block]:
    if len(listed) > _MOST_LISTED:
        yield Paragraph(f"And {len(listed) - _MOST_LISTED:,} more, which --format json lists.")
