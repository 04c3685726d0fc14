"""`bench score`."""

from pathlib import Path

import pytest

import bench
from bench import scoring
from bench.api.running import run_plan
from bench.runs.options import Options
from bench.runs.plan import make_plan
from tests.runs.helpers import edited
from tests.support.running import MINE, cli, run_on
from tests.support.scripted import Scripted


@pytest.fixture
def server(serve):
    return serve(Scripted(MINE))


def failures():
    return bench.load("run").episodes["failure"].value_counts().to_dict()


def test_it_takes_corrected_expectations_from_the_runs_own_suite_file(server, capsys, monkeypatch):
    before = run_on(server, edited("18", "18"), out="run").episodes
    sent = len(server.received)
    edited('["18"]', '["sleet"]')
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("run")
        assert cli("score", ".") == 0
    assert "the verdicts of 4 episodes changed" in capsys.readouterr().err
    assert failures() == {"wrong_answer": 4}
    assert cli("score", "run", "--suite", MINE) == 0
    assert bench.load("run").episodes.equals(before) and len(server.received) == sent


def test_a_suite_that_the_model_did_not_see_is_never_used(server, capsys):
    run_on(server, edited("18", "18"), out="run")
    changed = edited("18", "19")
    assert cli("score", "run", "--suite", changed) == 2
    assert "get_weather: returns" in capsys.readouterr().err
    assert cli("score", "run") == 0
    assert "stored with the run" in capsys.readouterr().err and failures() == {}
    edited("answer_contains", "answer_contain")
    assert cli("score", "run") == 2 and "answer_contain" in capsys.readouterr().err
    Path(changed).unlink()
    assert cli("score", "run") == 0 and failures() == {}


def test_a_newer_scorer_judges_each_variant_by_its_own_suite(server, monkeypatch, capsys):
    def variants(suites, limit):
        (suite,) = suites
        task = suite.tasks[0]
        expect = task.expect.model_copy(update={"answer_contains": ("sleet",)})
        tasks = (task.model_copy(update={"expect": expect}), *suite.tasks[1:])
        return [suite, suite.model_copy(update={"variant": "harsh", "tasks": tasks})]

    options = Options(suite=MINE, model="openai/m", base_url=server.url, out="run", doctor=False)
    before = run_plan(make_plan(options, variants)).episodes
    monkeypatch.setattr(scoring, "VERSION", scoring.VERSION + 1)
    assert cli("score", "run") == 0
    assert "harsh" in capsys.readouterr().out
    after = bench.load("run")
    assert after.manifest["versions"]["scorer"] == scoring.VERSION
    assert after.episodes.equals(before) and failures() == {"wrong_answer": 4}
    assert cli("score", "run", "--suite", MINE) == 2


def test_a_folder_that_is_no_run_is_left_alone():
    assert cli("score", "nowhere") == 2 and not Path("nowhere").exists()
