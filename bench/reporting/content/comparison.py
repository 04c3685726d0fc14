"""A comparison of two runs: the verdict, what was edited, what moved, and which tasks flipped."""

import math
from collections.abc import Iterator, Sequence

from bench.analysis.gate.coverage import scored_on_both_sides
from bench.analysis.gate.decision import Decision
from bench.analysis.gate.measures import Flip, Movement
from bench.analysis.gate.pairing import Pair, Pairing
from bench.helpers.text import plural, shorten
from bench.reporting import wording
from bench.reporting.blocks import (
    Block,
    Bullets,
    Diff,
    Entry,
    Paragraph,
    Section,
    Table,
    Title,
    Tone,
)
from bench.reporting.content.entries import page_link
from bench.reporting.wording import points, smallest_gap
from bench.stats import wilson
from bench.store.snapshot import TaskKey, TaskOutcome

_MOST_LISTED = 20
_MOST_NAMED = 5
_MOST_DIFF_LINES = 40
_LONGEST_DIFF_LINE = 2000
_LEGEND = (
    "Rates and changes come with 95% intervals; changes are in points. n counts the tasks that a"
    " metric applies to on both sides, paraphrases once. p tests for a change for the worse, and"
    " is corrected over all tables together."
)
TONES: dict[str, Tone] = {
    "ok": "good",
    "inconclusive": "warning",
    "incomplete": "warning",
    "regressed": "bad",
    "improved": "good",
}


def comparison(decision: Decision) -> list[Block]:
    pairing = decision.pairing
    blocks: list[Block] = [Title(headline(decision), tone=TONES[decision.verdict])]
    if problems := _problems(decision):
        blocks += [Bullets(problems[:_MOST_LISTED]), *_rest(problems)]
    elif decision.verdict == "inconclusive":
        blocks.append(Paragraph(caveat(decision)))
    blocks += [Paragraph(text, "warning") for text in uncovered(pairing)]
    return [*blocks, Paragraph(f"{pairing.base.name} -> {pairing.new.name}"), *sections(decision)]


def sections(decision: Decision, most_flips: int = _MOST_LISTED) -> Iterator[Section]:
    """What follows the verdict."""
    if decision.pairing.pairs or decision.changes:
        yield Section("changes", "What changed", "", list(_changes(decision)))
    if decision.movements:
        yield Section("metrics", "Metrics", "", list(_movements(decision)))
        worse = sum(flip.is_worse for flip in decision.flips)
        counts = f"{worse:,} worse, {len(decision.flips) - worse:,} better"
        heading = f"Flipped tasks: {counts if decision.flips else 'none'}"
        yield Section("flips", heading, "", list(_flips(decision, most_flips)))
    if left_out := list(_left_out(decision.pairing)):
        yield Section("left-out", "Not compared", "", [Bullets(left_out)])


def _problems(decision: Decision) -> list[str]:
    return [str(c) for s in ("failed", "incomplete") for c in decision.checks if c.status == s]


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


def uncovered(pairing: Pairing) -> list[str]:
    """A warning, if the new run left out tasks of the base."""
    if not (missing := len(pairing.only_base)):
        return []
    total = len(pairing.base.tasks)
    return [
        f"The new run has only {total - missing:,} of the base's {plural(total, 'task')}. "
        f"This verdict does not cover the other {missing:,}: {_some(pairing.only_base)}. "
        "If it ran only tasks that had failed, they could only improve. "
        "Run the whole suite before you rely on it."
    ]


def title(pairing: Pairing, pair: Pair) -> str:
    """The cells, with the convention as it really went on the wire."""
    base = pair.base.labelled(pairing.base.cells[pair.base].convention)
    new = pair.new.labelled(pairing.new.cells[pair.new].convention)
    return new if base == new else f"{base} -> {new}"


def _changes(decision: Decision) -> Iterator[Block]:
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
    headers = list(map(Entry, ["metric", "base", "new", "change", "n", "p", ""]))
    for pair in decision.pairing.pairs:
        if movements := [one for one in decision.movements if one.pair == pair]:
            yield Table(title(decision.pairing, pair), headers, [_row(one) for one in movements])
            if movements[0].finding == "no clear difference":
                yield Paragraph(_sensitivity(movements[0]))
    yield Paragraph(_LEGEND, "muted")


def _row(movement: Movement) -> list[Entry]:
    change, n, p = movement.difference, movement.difference.n, movement.p
    rates = (movement.base, movement.new)
    texts = [
        (wording.METRIC_TITLES.get(movement.metric, movement.metric), ""),
        *((wording.percent(rate), wording.interval(*wilson(rate, n))) for rate in rates),
        (points(change.mean), f"[{points(change.low)}, {points(change.high)}]"),
        (str(n), ""),
        ("" if math.isnan(p) else "<.001" if p < 0.001 else f"{p:.3f}", ""),
        ("" if movement.finding == "no clear difference" else movement.finding, ""),
    ]
    return [Entry(text, detail, tone=TONES.get(movement.finding, "")) for text, detail in texts]


def _sensitivity(movement: Movement) -> str:
    difference = movement.difference
    opening = f"No clear difference in {movement.metric}."
    tasks = plural(difference.n, "task")
    if difference.detectable == 1:
        return f"{opening} With {tasks}, even a large one can be missed."
    size = smallest_gap(difference.detectable)
    return f"{opening} Smallest that {tasks} could show: {size}."


def _flips(decision: Decision, most: int) -> Iterator[Block]:
    headers = list(map(Entry, ["task", "base", "new", "why"]))
    has_suites = len({task.suite for task in decision.pairing.shared}) > 1
    for pair in decision.pairing.pairs:
        if flips := [flip for flip in decision.flips if flip.pair == pair]:
            rows = [_flip_row(flip, has_suites) for flip in flips[:most]]
            yield Table(title(decision.pairing, pair), headers, rows, is_prose=True)
            yield from _rest(flips, most)


def _flip_row(flip: Flip, with_suite: bool) -> list[Entry]:
    link = page_link(task=flip.task.id, suite=flip.task.suite)
    return [
        Entry(shorten("/".join(flip.task) if with_suite else flip.task.id), link=link),
        Entry(_passes(flip.base)),
        Entry(_passes(flip.new)),
        Entry(shorten(flip.reason if flip.is_worse else f"was {flip.reason}", 200)),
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


def _rest(listed: Sequence[object], most: int = _MOST_LISTED) -> Iterator[Block]:
    if (more := len(listed) - most) > 0:
        yield Paragraph(f"And {more:,} more, which bench compare --format json lists.")
