"""Replies written after public bug reports, each with its right reading (model-labelled)."""

import json
from pathlib import Path

import pytest

from tests.support.episodes import TOOLS
from tests.support.loopback import completion
from tests.support.running import run_on

LINES = (Path(__file__).parents[1] / "data" / "replies.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_a_reported_reply_reads_right(serve, name):
    case = CASES[name]
    tasks = [{"id": "t", "user": "Well?", "expect": {"calls": []}}]
    Path("suite.yaml").write_text(json.dumps({"tools": TOOLS, "tasks": tasks}))
    server = serve(lambda _: completion(case["message"]))
    run = run_on(server, "suite.yaml", strategy=case["strategy"], max_turns=1)
    (row,) = run.episodes.to_dict("records")
    row["calls"] = [{"name": c["name"], "arguments": c["arguments"]} for c in row["calls"]]
    assert {key: row[key] for key in case["expect"]} == case["expect"], case["why"]
