"""BFCL's single-turn questions and answers as a suite."""

from pathlib import Path

from bench.importing.bfcl import data
from bench.importing.bfcl.answers import Question
from bench.records import Json
from bench.suites.format import Conditions, SuiteSpec, TaskSpec
from bench.suites.soundness import check_suite
from bench.suites.task_sources import Row, conversations

DESCRIPTION = (
    "Single-turn cases of the Berkeley Function Calling Leaderboard (Apache-2.0), "
    "labelled by the Gorilla team and its contributors."
)


def read_suite(files: dict[str, Path]) -> SuiteSpec:
    """`files` are by category."""
    return _suite(data.tasks_in(files, {"question": list, "function": list}, _task))


def _suite(tasks: list[TaskSpec]) -> SuiteSpec:
    conditions = Conditions(first_reply_only=True)
    return SuiteSpec(
        name="bfcl", version=1, description=DESCRIPTION, conditions=conditions, tasks=tuple(tasks)
    )


def _task(category: str, row: Row, truth: list[Json]) -> TaskSpec:
    turns = row.cells["question"]
    messages = turns[0] if len(turns) == 1 and isinstance(turns[0], list) else turns
    question = Question(row.cells["function"])
    expect = question.any_call() if category == "live_relevance" else question.expect(truth)
    task = row.validate(
        {
            "id": row.cells["id"],
            "tags": [category, *question.remarks],
            **conversations.opening(messages),
            "tools": list(question.tools.values()),
            "expect": expect,
        }
    )
    check_suite(_suite([task]))
    return task
