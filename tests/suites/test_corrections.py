"""A baseline from before the built-in suites were corrected still pairs with every task.

tests/data/first-fingerprints.json was written by commit 2fabfa4. Never write it again. After
correcting a task, add its new fingerprint to the end of its line in corrections.jsonl.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bench.analysis.gate.pairing import pair_up
from bench.analysis.gate.sides import open_side
from bench.store.snapshot import TaskIdentity
from bench.suites.case import cases_of
from bench.suites.loading import load_suite
from tests.support.loopback import completion
from tests.support.running import run_on

FIRST = json.loads((Path(__file__).parents[1] / "data" / "first-fingerprints.json").read_bytes())


@pytest.mark.parametrize("suite", FIRST)
def test_the_first_baseline_pairs_with_every_task(serve, suite):
    run = run_on(serve(lambda _: completion({"content": "Hello."})), suite, strategy="native")
    new = open_side(run.path)
    tasks = {
        key: TaskIdentity(task.family, FIRST[suite][key.id]) for key, task in new.tasks.items()
    }
    assert [key.id for key in pair_up(replace(new, tasks=tasks), new).shared] == list(FIRST[suite])


def test_a_copy_that_a_user_has_edited_has_no_former_fingerprint():
    case = cases_of(load_suite("weather"))[0]
    expect = case.spec.expect.model_copy(update={"answer_contains": ("12",)})
    edited = replace(case, spec=case.spec.model_copy(update={"expect": expect}))
    assert case.former_expectation_ids and not edited.former_expectation_ids
