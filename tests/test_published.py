"""What reports/ publishes follows from its stored runs, which every release must open whole."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench import scoring
from bench.runs import rescoring
from bench.store import run_folder
from tests.support.scripted import Scripted

REPORTS = Path(__file__).parents[1] / "reports"
RUNS = sorted([*REPORTS.glob("runs/*/"), *REPORTS.parent.glob("tests/data/real-runs/*/")])


@pytest.mark.parametrize("path", RUNS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_published_run_opens_whole_and_has_the_verdicts_of_its_scorer(path):
    folder = Path(shutil.copytree(path, path.name))
    run = bench.load(folder)
    published, transcripts = run.episodes, list(run.transcripts())
    assert run.is_complete and len(transcripts) == len(published) > 0
    assert all(step.reply.sent["messages"] for one in transcripts for step in one.episode.turns)

    with run_folder.RunWriter(folder) as writer:
        rescoring.score_again(writer, run.info)
    same = list(published) if run.info.scorer == scoring.VERSION else ["status", "calls", "final"]
    pd.testing.assert_frame_equal(bench.load(folder).episodes[same], published[same])


def test_one_command_rebuilds_the_study():
    copy = Path(shutil.copytree(REPORTS, "reports"))
    shutil.copy(REPORTS.parent / "README.md", ".")
    built = ["study.csv", "study.png", "stress.png", "weather.html"]
    for name in built:
        (copy / name).unlink()
    done = subprocess.run([sys.executable, copy / "study.py"], capture_output=True, check=True)

    assert all((copy / name).stat().st_size for name in built)
    assert done.stdout.decode().split("\n\n")[0] in (REPORTS / "README.md").read_text("utf-8")
    for page in ("README.md", "reports/README.md"):
        assert Path(page).read_text("utf-8") == (REPORTS.parent / page).read_text("utf-8")
    pd.testing.assert_frame_equal(*(pd.read_csv(one / "study.csv") for one in (copy, REPORTS)))


def test_the_study_repeats_on_another_model_and_says_what_was_not_run(serve):
    server = serve(Scripted("stress"))
    Path("bench.config.yaml").write_text("doctor: false")
    words = [
        "--model",
        "vllm/scripted",
        "--base-url",
        server.url,
        "--run",
        "stress",
        "--limit",
        "2",
    ]
    command = [sys.executable, REPORTS / "study.py", *words]
    said = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout
    assert said.count("| 1 of 1 | 1 of 1 | 1 of 1 | 1 of 1 |") == 2
    assert "**Not run:** the dials parallel, chain, look-alike." in said
    assert "**Not run:** `weather`." in said
