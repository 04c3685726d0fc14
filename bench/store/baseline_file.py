"""The baseline file: a snapshot as JSON, one line for each result, with no dates or timings."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import pydantic

from bench.errors import InputError
from bench.helpers.files import writing
from bench.store.columns import METRICS
from bench.store.snapshot import (
    Cell,
    CellOutcomes,
    Snapshot,
    TaskIdentity,
    TaskKey,
    TaskOutcome,
    Trial,
    fingerprint,
    task_fact,
)

FORMAT_VERSION = 1

_KIND = "bench baseline"
_REWRITE = "Write it again with `bench baseline RUN --out FILE`."
_CONFLICT = re.compile(rb"^(?:<{7}|>{7}|={7})(?:\s|$)", re.MULTILINE)
_TRIAL = r"\w+ [01-]+"


class _CellEntry(pydantic.BaseModel, extra="forbid"):
    model: str
    strategy: str
    variant: str
    convention: str
    results: dict[
        str, dict[str, Annotated[str, pydantic.Field(pattern=f"^({_TRIAL}(, {_TRIAL})*)?$")]]
    ]


class _File(pydantic.BaseModel, extra="forbid"):
    kind: Literal["bench baseline"]
    format_version: int
    repeats: int = pydantic.Field(ge=1)
    facts: dict[str, str | list[str]]
    tasks: dict[str, dict[str, str]]  # the expectation's id, then the family if there is one
    marks: str  # names the metric behind each mark, so that later versions can add metrics
    cells: list[_CellEntry]


def write(snapshot: Snapshot, path: Path) -> None:
    with writing(path) as file:
        file.write(_text(snapshot).encode())


def _text(snapshot: Snapshot) -> str:
    bulky = {
        *map(task_fact, snapshot.tasks),
        *(n for n in snapshot.facts if n.endswith(": returns")),
    }
    identities = {
        task: f"{one.expectation} {one.family}".removesuffix(f" {task.suite}/{task.id}")
        for task, one in snapshot.tasks.items()
    }
    file = _File(
        kind="bench baseline",
        format_version=FORMAT_VERSION,
        repeats=snapshot.repeats,
        facts={
            name: fingerprint(text) if name in bulky else text.split("\n") if "\n" in text else text
            for name, text in snapshot.facts.items()
        },
        tasks=_by_suite(identities),
        marks=" ".join(METRICS),
        cells=[
            _CellEntry(
                **cell._asdict(),
                convention=results.convention,
                results=_by_suite({task: _line(one) for task, one in results.outcomes.items()}),
            )
            for cell, results in snapshot.cells.items()
        ],
    )
    text = json.dumps(file.model_dump(), ensure_ascii=False, indent=1)
    # Chinese stays readable, and what could steer a terminal in `git diff` is escaped.
    return "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text) + "\n"


def _line(outcome: TaskOutcome) -> str:
    """Sorted, since it does not matter which of the repeats failed."""
    return ", ".join(sorted(f"{trial.ending} {trial.marks}" for trial in outcome.trials))


def _by_suite(lines: Mapping[TaskKey, str]) -> dict[str, dict[str, str]]:
    suites: dict[str, dict[str, str]] = {}
    for task, line in lines.items():
        suites.setdefault(task.suite, {})[task.id] = line
    return suites


def read(path: Path) -> Snapshot:
    file = _parse(path)
    tasks = {}
    for suite, lines in file.tasks.items():
        for task_id, line in lines.items():
            expectation, _, family = line.partition(" ")
            tasks[TaskKey(suite, task_id)] = TaskIdentity(
                family or f"{suite}/{task_id}", expectation
            )
    cells = {}
    for entry in file.cells:
        cell, outcomes = Cell(entry.model, entry.strategy, entry.variant), {}
        for task in tasks:
            try:
                outcomes[task] = _outcome(entry.results[task.suite][task.id], file.marks.split())
            except (KeyError, ValueError):
                problem = f'{cell} has no whole result for "{task.id}"'
                raise InputError(f"{path} is damaged: {problem}. {_REWRITE}") from None
        cells[cell] = CellOutcomes(entry.convention, outcomes)
    facts = {name: f if isinstance(f, str) else "\n".join(f) for name, f in file.facts.items()}
    return Snapshot(str(path), file.repeats, facts, tasks, cells)


def _outcome(line: str, metrics: list[str]) -> TaskOutcome:
    trials = []
    for ending, marks in map(str.split, filter(None, line.split(", "))):
        by_metric = dict(zip(metrics, marks, strict=True))
        trials.append(Trial(ending, "".join(by_metric.get(metric, "-") for metric in METRICS)))
    return TaskOutcome(tuple(trials))


def _parse(path: Path) -> _File:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if conflict := _CONFLICT.search(content):
        line = content.count(b"\n", 0, conflict.start()) + 1
        raise InputError(f"{path}:{line}: a merge conflict. Keep one side whole. Or: {_REWRITE}")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f"{path}:{error.lineno}" if isinstance(error, json.JSONDecodeError) else path
        raise InputError(f"{place}: not a baseline, or a damaged one. {_REWRITE}") from None
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise InputError(
            f"{path} is not a baseline. Name a run's folder, or a file from `bench baseline`."
        )
    version = data.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer bench (format {version}). Upgrade.")
    try:
        return _File.model_validate(data)
    except pydantic.ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{path} is damaged at {place}. {_REWRITE}") from None
