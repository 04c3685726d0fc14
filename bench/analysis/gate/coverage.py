"""Whether enough was scored to tell. An outage must never look like a pass."""

import shlex
from collections.abc import Iterator

from bench.analysis.gate.check import WHOLE, Check
from bench.analysis.gate.pairing import Pair, Pairing
from bench.helpers.text import shorten
from bench.store.snapshot import Cell, Snapshot

LEAST_PERCENT = 90

_NAME = "enough was scored"


def coverage_checks(pairing: Pairing) -> Iterator[Check]:
    if not pairing.shared:
        yield _check(WHOLE, _why_nothing_is_shared(pairing))
    elif not (pairing.pairs or pairing.vanished):
        yield _check(WHOLE, "The base scored nothing to compare with. Record it again.")
    for cell in pairing.vanished:
        yield _check(str(cell), f"missing from the new run. {_how_to_restore(pairing, cell)}")
    for pair in pairing.pairs:
        yield _check(str(pair), _gap(pairing, pair))
    paired = {pair.new for pair in pairing.pairs}
    for cell in pairing.judged:
        if cell not in paired:
            yield _check(str(cell), unscored_episodes(pairing.new, cell))


def unscored_episodes(snapshot: Snapshot, cell: Cell) -> str:
    """What is wrong when too few of a cell's episodes were scored, or else nothing."""
    results, planned = snapshot.cells[cell], len(snapshot.tasks) * snapshot.repeats
    if _is_enough(results.scored, planned):
        return ""
    return (
        f"only {results.scored:,} of {planned:,} episodes were scored"
        f" ({shorten(results.why_unscored(), 200)}). Run it again with the same --out to resume."
    )


def scored_on_both_sides(pairing: Pairing, pair: Pair) -> int:
    base, new = pairing.base.cells[pair.base].outcomes, pairing.new.cells[pair.new].outcomes
    return sum(bool(base[task].scored and new[task].scored) for task in pairing.shared)


def _gap(pairing: Pairing, pair: Pair) -> str:
    base, new = pairing.base.cells[pair.base], pairing.new.cells[pair.new]
    if new.is_unsupported:
        return f"no longer supported ({shorten(new.why_unscored(), 200)}). Try `bench doctor`."
    if outage := unscored_episodes(pairing.new, pair.new):
        return outage
    scored, shared = scored_on_both_sides(pairing, pair), len(pairing.shared)
    if _is_enough(scored, shared):
        return ""
    in_base, in_new = (
        sum(not side.outcomes[task].scored for task in pairing.shared) for side in (base, new)
    )
    side, results = ("base", base) if in_base > in_new else ("new run", new)
    return (
        f"only {scored:,} of {shared:,} shared tasks were scored on both sides, and"
        f" {LEAST_PERCENT}% are needed. Finish the {side} ({shorten(results.why_unscored(), 200)})."
    )


def _is_enough(scored: int, wanted: int) -> bool:
    return scored * 100 >= wanted * LEAST_PERCENT


def _check(subject: str, problem: str) -> Check:
    return Check(subject, _NAME, "incomplete" if problem else "passed", problem)


def _why_nothing_is_shared(pairing: Pairing) -> str:
    if pairing.redefined:
        return "Every task on both sides has a new expectation. Record the base again."
    return "The two sides share no task. Tasks pair by the suite's name and their id."


def _how_to_restore(pairing: Pairing, cell: Cell) -> str:
    for other in pairing.judged:
        renamed = [f"{old}={new}" for old, new in zip(cell, other, strict=True) if old != new]
        if other in pairing.left_out and len(renamed) == 1 and cell.variant == other.variant:
            return f"To set {other} against it, add --pair {shlex.quote(renamed[0])}"
    return "Run it, or record a baseline without it."
