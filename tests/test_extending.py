"""The examples in docs/extending.md, run as they are printed."""

import re
import sys
from pathlib import Path

import pytest

import bench
from bench.suites.loading import load_suite
from tests.support.loopback import completion
from tests.support.running import MINE, cli, run_on

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
STRATEGY, ADAPTER, SOURCE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def project(monkeypatch):
    Path("tags.py").write_text(STRATEGY)
    Path("parrot.py").write_text(ADAPTER)
    monkeypatch.setattr(sys, "path", [*sys.path])


def speaks_tags(received):
    has_result = len(received.body["messages"]) > 2
    call = '<call name="get_weather">{"city": "Paris"}</call>'
    return completion("<answer>18</answer>" if has_result else call)


def test_a_strategy_plugs_in_by_import_path(serve):
    assert len(STRATEGY.splitlines()) < 40
    run = run_on(serve(speaks_tags), strategy="tags:Tags", tag="single")
    assert run.episodes[["strategy", "success"]].to_numpy().tolist() == [["tags:Tags", True]]


def test_an_adapter_plugs_in_by_import_path():
    run = bench.run(MINE, "parrot:Parrot/polly", "native", tag="no-tool")
    assert run.episodes["final"].tolist() == ["Thanks, that is all."]


def test_a_free_adapter_needs_no_price_and_says_what_it_left_out():
    run = bench.run(MINE, "parrot:Parrot/polly", "react", tag="no-tool", max_cost=0.01)
    assert run.episodes["convention"].tolist() == ["react, sent without stop"]


def test_a_module_of_definitions_is_a_source_of_tools():
    Path("catalogue.py").write_text(SOURCE)
    assert cli("init", "--tools", "catalogue.py:TOOLS") == 0
    (tool,) = load_suite("evals/suite.yaml").tools
    assert (tool.name, tool.definition.required) == ("get_order", ["order_id"])


def test_both_plug_in_by_entry_point(monkeypatch):
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text(
        "[bench.strategies]\ntags = tags:Tags\n[bench.adapters]\nparrot = parrot:Parrot\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    run = bench.run(MINE, "parrot/polly", "tags", tag="no-tool")
    assert run.episodes["format"].tolist() == ["malformed"]
