"""One side of a comparison: what the gate needs of a run, and all that a baseline file keeps."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bench.helpers.text import digest
from bench.stats import pass_k
from bench.store.columns import METRICS
from bench.suites.format import ORIGINAL

PASS = "pass"
UNSCORED = ("infra_error", "unsupported")
FINGERPRINT = "fingerprint "


class TaskKey(NamedTuple):
    suite: str
    id: str


class Cell(NamedTuple):
    model: str
    strategy: str
    variant: str = ORIGINAL

    def __str__(self) -> str:
        return self.labelled(self.strategy)

    def labelled(self, convention: str) -> str:
        variant = "" if self.variant == ORIGINAL else f", {self.variant}"
        return f"{self.model} ({convention}{variant})"


@dataclass(frozen=True, slots=True)
class TaskIdentity:
    family: str
    expectation: str


@dataclass(frozen=True, slots=True)
class Trial:
    """One episode."""

    ending: str  # PASS, the cause of failure, or one of UNSCORED
    marks: str  # 1, 0 or - (does not apply) for each of METRICS
    reason: str = ""  # a baseline file keeps none, since it quotes the model


@dataclass(frozen=True, slots=True)
class TaskOutcome:
    """The repeats of one task in one cell."""

    trials: tuple[Trial, ...] = ()

    @property
    def scored(self) -> int:
        return sum(trial.ending not in UNSCORED for trial in self.trials)

    @property
    def passes(self) -> int:
        return sum(trial.ending == PASS for trial in self.trials)

    @property
    def first_failure(self) -> Trial | None:
        return next((one for one in self.trials if one.ending not in (PASS, *UNSCORED)), None)

    def rate(self, metric: str) -> float:
        """NaN where the metric does not apply. `pass^3` is a metric too."""
        if metric.startswith("pass^"):
            return pass_k(self.passes, self.scored, int(metric.removeprefix("pass^")))
        position = METRICS.index(metric)
        marks = [trial.marks[position] for trial in self.trials]
        applies = len(marks) - marks.count("-")
        return marks.count("1") / applies if applies else math.nan


@dataclass(frozen=True, slots=True)
class CellOutcomes:
    """One cell's outcome on every planned task. A task that never ran has no trials."""

    convention: str
    outcomes: dict[TaskKey, TaskOutcome]

    @property
    def is_unsupported(self) -> bool:
        return {trial.ending for trial in self._trials()} == {"unsupported"}

    @property
    def scored(self) -> int:
        return sum(outcome.scored for outcome in self.outcomes.values())

    def why_unscored(self) -> str:
        reasons = Counter(t.reason or t.ending for t in self._trials() if t.ending in UNSCORED)
        return reasons.most_common(1)[0][0] if reasons else "the run stopped early"

    def _trials(self) -> Iterator[Trial]:
        return (trial for outcome in self.outcomes.values() for trial in outcome.trials)


@dataclass(frozen=True, slots=True)
class Snapshot:
    name: str = field(compare=False)
    repeats: int
    facts: dict[str, str]
    tasks: dict[TaskKey, TaskIdentity]
    cells: dict[Cell, CellOutcomes]

    @property
    def families(self) -> dict[TaskKey, str]:
        return {task: identity.family for task, identity in self.tasks.items()}


def task_fact(task: TaskKey) -> str:
    """The name under which `generation_facts` keeps a task's text."""
    return f"{task.suite}: task {task.id}"


def fingerprint(fact: str) -> str:
    """Stands in for a long text: enough to tell that it changed."""
    return fact if fact.startswith(FINGERPRINT) else FINGERPRINT + digest(fact)[:12]
