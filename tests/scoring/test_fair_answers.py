"""A right answer passes in any words. A false claim or an invented result does not."""

import json
from functools import cache
from pathlib import Path

import pytest

from bench.suites.case import cases_of
from bench.suites.loading import load_suite
from tests.support.episodes import judge
from tests.support.scripted import perfect

DATA = Path(__file__).parents[1] / "data"
NEEDS_A_JUDGE = {"negation", "swap", "wrong unit or extra fact", "many numbers"}


@cache
def cases(suite):
    return {case.spec.id: case for case in cases_of(load_suite(suite))}


def test_labelled_answers_get_their_labels():
    lines = map(json.loads, (DATA / "answers.jsonl").read_text("utf-8").splitlines())
    for line in lines:
        moves = [
            reply if isinstance(reply, str) else [(c["name"], c["arguments"]) for c in reply]
            for reply in line["replies"]
        ]
        if line["kind"] not in NEEDS_A_JUDGE:
            got = judge(cases(line["suite"])[line["task"]], *moves)
            assert got["success"] is line["right"], line


def rewordings():
    tasks = {}
    for line in (DATA / "rewordings.txt").read_text("utf-8").splitlines():
        if line[0] in "+-?!":
            tasks[next(reversed(tasks))].append((line[0], line[2:]))
        elif line[0] != "#":
            tasks[line] = []
    return tasks


@pytest.mark.parametrize(("task", "labelled"), rewordings().items(), ids=rewordings())
def test_rewordings_get_their_labels(task, labelled):
    suite, name = task.split("/")
    case = cases(suite)[name]
    moves = perfect(case)[:-1]

    def passes(mark, text):
        return case.spec.ask.fits(text) if mark in "?!" else judge(case, *moves, text)["success"]

    assert [(mark, text) for mark, text in labelled if passes(mark, text) != (mark in "+?")] == []
