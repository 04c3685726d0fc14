"""The gate: every check on two snapshots, and the verdict that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bench.analysis.gate.changes import Change, changes_of
from bench.analysis.gate.check import Check
from bench.analysis.gate.coverage import coverage_checks
from bench.analysis.gate.measures import GATED_METRICS, Flip, Movement, flips_of, movements_of
from bench.analysis.gate.pairing import Pairing
from bench.analysis.gate.rules import Rules, rule_checks

Verdict = Literal["ok", "inconclusive", "regressed", "incomplete"]

_EXIT_CODES: dict[Verdict, int] = {"ok": 0, "inconclusive": 0, "regressed": 1, "incomplete": 3}


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    pairing: Pairing
    rules: Rules
    checks: list[Check]
    changes: list[Change]
    movements: list[Movement]
    flips: list[Flip]

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.verdict]


def decide(pairing: Pairing, rules: Rules) -> Decision:
    movements, flips = movements_of(pairing), flips_of(pairing)
    unsettled = [
        one for one in movements if one.metric == "success" and one.difference.low < -rules.margin
    ]
    checks = [
        *_movement_checks(movements),
        *coverage_checks(pairing),
        *rule_checks(pairing, flips, rules),
        *_margin_checks(unsettled if rules.conclusive else [], rules.margin),
    ]
    statuses = {check.status for check in checks}
    verdict: Verdict
    if "failed" in statuses:  # more scores would not undo it, so it outranks a gap elsewhere
        verdict = "regressed"
    elif "incomplete" in statuses:
        verdict = "incomplete"
    else:
        verdict = "inconclusive" if unsettled else "ok"
    return Decision(verdict, pairing, rules, checks, changes_of(pairing), movements, flips)


def _movement_checks(movements: Sequence[Movement]) -> Iterator[Check]:
    for one in movements:
        if one.metric in GATED_METRICS:
            change = f"{one.metric.replace('_', ' ')} went from {one.base:.1%} to {one.new:.1%}"
            if one.finding == "regressed":
                yield Check(str(one.pair), one.metric, "failed", f"{change} (p = {one.p:.2g}).")
            else:
                yield Check(str(one.pair), one.metric, "passed", f"{change}: {one.finding}.")


def _margin_checks(unsettled: Sequence[Movement], margin: float) -> Iterator[Check]:
    message = f"a drop in success of {margin * 100:g} points is not ruled out. Add tasks."
    for one in unsettled:
        if one.finding != "regressed":
            yield Check(str(one.pair), "conclusive", "incomplete", message)
