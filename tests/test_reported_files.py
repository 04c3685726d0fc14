"""Schemas, replies and files written after public bug reports (model-labelled)."""

import json
from pathlib import Path

import pytest

from tests.support.loopback import completion
from tests.support.obeying import obeying
from tests.support.running import cli, run_on
from tests.support.scripted import write

LINES = (Path(__file__).parent / "data" / "files.jsonl").read_text("utf-8").strip().split("\n")
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_a_reported_file_gives_the_right_result(serve, name):
    case = CASES[name]
    for path, content in case["files"].items():
        Path(path).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    if "command" in case:
        assert cli(*case["command"]) == case["expect"]["exit"], case["why"]
    for strategy in case.get("strategies", ()):
        server = serve(_model(case["replies"], strategy))
        (row,) = run_on(server, "suite.yaml", strategy=strategy).episodes.to_dict("records")
        row["calls"] = list(row["calls"])
        assert {key: row[key] for key in case["expect"]} == case["expect"], (strategy, case["why"])


def _model(replies, strategy):
    (moves,) = replies.values()

    def answer(received):
        turn = sum(message["role"] == "assistant" for message in received.body["messages"])
        move = moves[min(turn, len(moves) - 1)]
        if isinstance(move, str):
            return completion(write(move, strategy))
        if "raw" in move:
            return completion(move["raw"])
        arguments = obeying(move["name"], move["arguments"], received.body)
        return completion(write([(move["name"], arguments)], strategy))

    return answer
