"""The gate: every check on two snapshots, and the verdict that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bench.analysis.gate.changes import Change, changes_of
from bench.analysis.gate.check import Check
from bench.analysis.gate.coverage import coverage_checks
from bench.analysis.gate.measures import GATED_METRICS, Flip, Movement, flips_of, movements_of
from bench.analysis.gate.pairing import Pairing
from bench.analysis.gate.retest import Retest, retest_checks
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
    movements: list[Movement]  # over all tasks
    flips: list[Flip]
    groups: list[Movement]  # of each tag and tool
    retest: Retest | None = None

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.verdict]

    @property
    def worse(self) -> list[Flip]:
        return [flip for flip in self.flips if flip.is_worse]

    def after(self, retest: Retest) -> "Decision":
        """A retest only adds checks, so it never clears what was found across tasks."""
        checks = [*self.checks, *retest_checks(retest)]
        return replace(self, verdict=_verdict(checks, self.verdict), checks=checks, retest=retest)


def decide(pairing: Pairing, rules: Rules) -> Decision:
    measured, flips = movements_of(pairing), flips_of(pairing)
    movements = [one for one in measured if one.group is None]
    groups = [one for one in measured if one.group]
    unsettled = [
        one for one in movements if one.metric == "success" and one.difference.low < -rules.margin
    ]
    checks = [
        *_movement_checks(measured),
        *coverage_checks(pairing),
        *rule_checks(pairing, flips, rules),
        *_margin_checks(unsettled if rules.conclusive else [], rules.margin),
    ]
    verdict = _verdict(checks, "inconclusive" if unsettled else "ok")
    return Decision(verdict, pairing, rules, checks, changes_of(pairing), movements, flips, groups)


def _verdict(checks: Sequence[Check], otherwise: Verdict) -> Verdict:
    statuses = {check.status for check in checks}
    if "failed" in statuses:  # more scores would not undo it, so it outranks a gap elsewhere
        return "regressed"
    return "incomplete" if "incomplete" in statuses else otherwise


def _movement_checks(movements: Sequence[Movement]) -> Iterator[Check]:
    for one in movements:
        if one.metric in GATED_METRICS:
            where = f" on {one.group}" if one.group else ""
            name = one.metric + where
            change = (
                f"{one.metric.replace('_', ' ')}{where} went from {one.base:.1%} to {one.new:.1%}"
            )
            if one.finding == "regressed":
                yield Check(str(one.pair), name, "failed", f"{change} (p = {one.p:.2g}).")
            else:
                yield Check(str(one.pair), name, "passed", f"{change}: {one.finding}.")


def _margin_checks(unsettled: Sequence[Movement], margin: float) -> Iterator[Check]:
    message = f"a drop in success of {margin * 100:g} points is not ruled out. Add tasks."
    for one in unsettled:
        if one.finding != "regressed":
            yield Check(str(one.pair), "conclusive", "incomplete", message)
