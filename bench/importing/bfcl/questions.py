"""BFCL's questions and answers as a suite."""

import logging
from collections.abc import Iterator
from pathlib import Path

from bench.errors import InputError
from bench.helpers.text import plural, shorten
from bench.helpers.yamlfile import MistakeAt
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

log = logging.getLogger(__name__)


def read_suite(path: Path) -> SuiteSpec:
    """`path` is BFCL's data folder, or one category's file in it."""
    files = data.by_category([path] if path.is_file() else path.glob("*"))
    if not files:
        raise InputError(
            f"{path} holds no questions, such as BFCL_v4_simple_python.json. "
            "Name BFCL's data folder: bfcl_eval/data in its repository."
        )
    tasks = [task for category, file in files.items() for task in _tasks(category, file)]
    if not tasks:
        raise InputError(f"{path} holds no case that can be used. Restore its files.")
    return _suite(tasks)


def _suite(tasks: list[TaskSpec]) -> SuiteSpec:
    conditions = Conditions(first_reply_only=True)
    return SuiteSpec(
        name="bfcl", version=1, description=DESCRIPTION, conditions=conditions, tasks=tuple(tasks)
    )


def _tasks(category: str, file: Path) -> Iterator[TaskSpec]:
    """One odd case among thousands is left out with a warning: the user cannot mend it."""
    answers = None
    if not category.endswith("relevance"):
        answers = data.by_id(file.parent / "possible_answer" / file.name, {"ground_truth": list})
    left_out = []
    for id, row in data.by_id(file, {"question": list, "function": list}).items():
        try:
            if answers is not None and id not in answers:
                raise row.mistake([], "possible_answer/ has no answer to it.")
            yield _task(category, row, answers[id].cells["ground_truth"] if answers else [])
        except InputError as error:
            left_out.append(f"{id}, at {error}")
    if left_out:
        count = plural(len(left_out), "case")
        log.warning("Left out %s of %s. The first: %s", count, category, shorten(left_out[0], 300))


def _task(category: str, row: Row, truth: list[Json]) -> TaskSpec:
    turns = row.cells["question"]
    try:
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
    except MistakeAt as mistake:
        raise row.mistake([], str(mistake)) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise row.mistake([], f"not as BFCL writes a case: {error!r}.") from None
    return task
