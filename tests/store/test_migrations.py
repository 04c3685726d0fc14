import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench.records import Delivery
from bench.store import codec
from bench.store.manifest import FORMAT_VERSION
from tests.support.running import MINE, cli, run_on
from tests.support.scripted import Scripted

FROZEN = Path(__file__).parents[1] / "data" / "format-1" / "run"


def edit(folder, sql):
    with contextlib.closing(sqlite3.connect(folder / "episodes.sqlite")) as db:
        db.executescript(sql)


@pytest.mark.parametrize("column", ["cached_tokens", "tool_chosen", "arguments_correct", "tags"])
def test_a_column_that_a_run_lacks_is_null_until_the_run_is_scored_again(serve, column):
    run = run_on(serve(Scripted(MINE)), strategy="native")
    whole = run.episodes
    edit(run.path, f"ALTER TABLE episodes DROP COLUMN {column}")

    older = bench.load(run.path).episodes
    assert older[column].isna().all()
    pd.testing.assert_frame_equal(older.drop(columns=column), whole.drop(columns=column))
    assert cli("score", run.path) == 0
    pd.testing.assert_frame_equal(bench.load(run.path).episodes, whole)


def test_writing_to_an_old_run_stamps_todays_format():
    folder = Path(shutil.copytree(FROZEN, "run"))
    assert bench.load(folder).manifest["format_version"] == 1
    assert cli("score", folder) == 0
    assert bench.load(folder).manifest["format_version"] == FORMAT_VERSION


def test_what_format_1_said_in_words_is_read_as_fields():
    folder = Path(shutil.copytree(FROZEN, "run"))
    words = "json, enforced, sent without seed"
    edit(folder, f"UPDATE episodes SET convention = '{words}' WHERE strategy = 'json'")
    deliveries = bench.load(folder).deliveries
    remarks = ("enforced", "sent without seed")
    assert deliveries["profile.yaml", "json", "original"] == Delivery(True, ("seed",), remarks)
    assert deliveries["profile.yaml", "react", "original"] == Delivery()

    reply = codec.load_reply({"convention": list(remarks)})
    assert (reply.enforced, reply.dropped) == (True, ("seed",))


def test_a_manifest_with_a_wrong_value_is_refused_by_its_key():
    folder = Path(shutil.copytree(FROZEN, "run"))
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    manifest["settings"]["repeats"] = "many"
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    with pytest.raises(bench.BenchError, match=r'has a wrong "settings\.repeats"'):
        bench.load(folder)
