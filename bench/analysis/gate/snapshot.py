"""One side of a comparison: what the gate needs of a run, and all that a baseline file keeps."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bench.analysis.rates import effective_convention
from bench.helpers.text import digest
from bench.stats import pass_k
from bench.store.columns import CELL, METRICS
from bench.store.manifest import generation_facts
from bench.store.stored_run import StoredRun
from bench.suites.format import ORIGINAL

PASS = "pass"
UNSCORED = ("infra_error", "unsupported")
FINGERPRINT = "fingerprint "

_LOOPBACK_PORT = re.compile(r"^(https?://(?:127\.0\.0\.1|localhost|\[::1\])):(\d+)")
_EPHEMERAL_PORTS_FROM = 32768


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

    def by_family(self, rates: Mapping[TaskKey, float]) -> dict[str, float]:
        """The mean of each family, since paraphrases are not independent."""
        grouped = defaultdict(list)
        for task, rate in rates.items():
            if not math.isnan(rate):
                grouped[self.tasks[task].family].append(rate)
        return {family: mean(members) for family, members in grouped.items()}


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return math.fsum(listed) / len(listed) if listed else math.nan


def task_fact(task: TaskKey) -> str:
    """The name under which `generation_facts` keeps a task's text."""
    return f"{task.suite}: task {task.id}"


def fingerprint(fact: str) -> str:
    """Stands in for a long text: enough to tell that it changed."""
    return fact if fact.startswith(FINGERPRINT) else FINGERPRINT + digest(fact)[:12]


def snapshot_of(run: StoredRun) -> Snapshot:
    manifest, episodes = run.info, run.episodes
    planned = [TaskKey(suite, id) for suite, ids in manifest.selected.items() for id in ids]
    if manifest.first_look:  # it stops when its time is up, and is complete all the same
        reached = set(map(TaskKey, episodes["suite"], episodes["task_id"]))
        planned = [task for task in planned if task in reached]
    cases = {key[:2]: case for key, case in reversed(run.cases.items())}  # the first variant
    tasks = {task: TaskIdentity(cases[task].family, cases[task].expectation_id) for task in planned}

    scores = episodes[list(METRICS)].to_numpy(dtype="float64", na_value=np.nan)
    symbols = np.where(np.isnan(scores), "-", np.where(scores == 1, "1", "0"))
    is_scored = episodes["status"] == "scored"
    episodes = episodes.assign(
        marks=["".join(row) for row in symbols.tolist()],
        ending=episodes["failure"].fillna(PASS).where(is_scored, episodes["status"]),
        reason=episodes["reason"].fillna(""),
    )
    cells = {
        Cell(model, strategy): CellOutcomes(strategy, dict.fromkeys(tasks, TaskOutcome()))
        for model in manifest.models
        for strategy in manifest.prompts
    }
    for cell, group in episodes.groupby(CELL, sort=False):
        trials = defaultdict(list)
        columns = (group[n].tolist() for n in ("suite", "task_id", "ending", "marks", "reason"))
        for suite, task_id, *trial in zip(*columns, strict=True):
            trials[suite, task_id].append(Trial(*trial))
        outcomes = {task: TaskOutcome(tuple(trials[task])) for task in tasks}
        cells[Cell(*map(str, cell))] = CellOutcomes(effective_convention(group), outcomes)

    facts = {
        name: _LOOPBACK_PORT.sub(_without_ephemeral_port, text) if "base_url" in name else text
        for name, text in generation_facts(manifest).items()
    }
    facts["version of the scorer"] = str(manifest.scorer)
    return Snapshot(str(run.path), manifest.settings.repeats, facts, tasks, cells)


def _without_ephemeral_port(url: re.Match[str]) -> str:
    """A server started for one job gets a new port each time, and that is no change."""
    return url[1] if int(url[2]) >= _EPHEMERAL_PORTS_FROM else url[0]
