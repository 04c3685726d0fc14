"""Judge the tasks that got worse on fresh samples alone: Fisher's exact test, with Holm's rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bench import stats
from bench.analysis.gate.check import Check, Status
from bench.analysis.gate.coverage import is_enough
from bench.analysis.gate.pairing import Pair
from bench.helpers.text import shorten
from bench.store.snapshot import TaskKey, TaskOutcome

RetestFinding = Literal["broke", "cleared", "unclear", "fails on both sides", "not scored"]

_STATUS: dict[RetestFinding, Status] = {"broke": "failed", "not scored": "incomplete"}


@dataclass(frozen=True, slots=True)
class FreshSamples:
    """One task of one pair of cells, played again on both sides."""

    pair: Pair
    task: TaskKey
    base: TaskOutcome
    new: TaskOutcome
    problem: str = ""  # why it could not be played


@dataclass(frozen=True, slots=True)
class RetestedTask:
    samples: FreshSamples
    p: float  # that it got worse, corrected over the retested tasks
    finding: RetestFinding

    @property
    def counts(self) -> str:
        base, new = self.samples.base, self.samples.new
        return f"{base.passes}/{base.scored} to {new.passes}/{new.scored}"

    @property
    def reason(self) -> str:
        """Why it failed on the new side, or why it was not scored."""
        base, new = self.samples.base, self.samples.new
        if self.finding != "not scored":
            return new.why_failed
        return self.samples.problem or new.why_unscored or base.why_unscored or "it was not played"


@dataclass(frozen=True, slots=True)
class RetestCost:
    episodes: int = 0
    tokens: int | None = 0  # None: not every reply said
    usd: float | None = 0.0  # None: a model has no price


@dataclass(frozen=True, slots=True)
class Retest:
    repeats: int
    tasks: Sequence[RetestedTask] = ()
    cost: RetestCost = RetestCost()
    not_rebuilt: Sequence[str] = ()  # where the base was played as the new side is
    folder: Path | None = None

    @property
    def broken(self) -> list[RetestedTask]:
        return [one for one in self.tasks if one.finding == "broke"]


def judge(samples: Sequence[FreshSamples], repeats: int) -> list[RetestedTask]:
    """The clearest come first."""
    alone = [
        stats.fisher_p(one.base.passes, one.base.scored, one.new.passes, one.new.scored)
        for one in samples
    ]
    can_tell = repeats >= least_repeats(len(samples))
    judged = [
        RetestedTask(
            one, p, _finding(one, repeats, p, is_suspect=raw <= stats.ALPHA or not can_tell)
        )
        for one, raw, p in zip(samples, alone, stats.holm(alone), strict=True)
    ]
    return sorted(judged, key=lambda one: one.p)


def can_retest(pair: Pair) -> bool:
    """No run keeps an agent's code, so the base's agent cannot be played again."""
    return not any(cell.strategy.startswith("agent:") for cell in pair)


def least_repeats(tasks: int) -> int:
    """With fewer, not even a task that went from always to never could be shown to have broken."""
    repeats = 1
    while stats.fisher_p(repeats, repeats, 0, repeats) * tasks > stats.ALPHA:
        repeats += 1
    return repeats


def advised_repeats(tasks: int) -> int:
    """Enough to leave room for some noise on each side."""
    return max(8, least_repeats(tasks) + 2)


def retest_checks(retest: Retest) -> Iterator[Check]:
    for one in retest.tasks:
        task = one.samples.task
        if one.finding == "not scored":
            message = f"the retest of {task.id} was not scored: {shorten(one.reason, 300)}"
        elif one.finding == "broke":
            change = f"in the retest it went from {one.counts} (p = {one.p:.2g})"
            message = f"the task {task.id} broke: {change}."
        else:
            message = f"in the retest, {task.id} went from {one.counts}: {one.finding}."
        status = _STATUS.get(one.finding, "passed")
        yield Check(str(one.samples.pair), f"retest {task.suite}/{task.id}", status, message)


def _finding(samples: FreshSamples, repeats: int, p: float, *, is_suspect: bool) -> RetestFinding:
    base, new = samples.base, samples.new
    if p <= stats.ALPHA:
        return "broke"
    if not is_enough(min(base.scored, new.scored), repeats):
        return "not scored"
    if not new.passes:  # whatever the cause, such a task has not been shown to work
        return "unclear" if base.passes else "fails on both sides"
    return "unclear" if is_suspect and new.rate("success") < base.rate("success") else "cleared"
