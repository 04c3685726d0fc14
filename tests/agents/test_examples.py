"""The documented agents, with the real frameworks, against a scripted model."""

import importlib.util
import os
import shlex
import sys

import pytest

from tests.support.agents import CITIES, EXAMPLES, by_task, model, run, suite

FRAMEWORKS = {"openai_agents": "agents", "pydantic_ai": "pydantic_ai", "langgraph": "langgraph"}


@pytest.mark.parametrize("name", [*FRAMEWORKS, "command"])
def test_each_example_passes_recovers_and_shows_an_invented_tool(name, serve, need, monkeypatch):
    for variable in [one for one in os.environ if one.startswith(("LANGSMITH", "LANGCHAIN"))]:
        monkeypatch.delenv(variable)  # they would switch tracing on
    if name == "command":
        agent = {"agent_command": shlex.join([sys.executable, str(EXAMPLES / "command.py")])}
    else:
        need(importlib.util.find_spec(FRAMEWORKS[name]), "the integrations group is not installed")
        agent = {"agent": f"{EXAMPLES}/with_{name}.py:agent"}
    rows = by_task(run(serve(model), suite(), concurrency=8, agent_timeout=300, **agent))

    for city in CITIES:
        row = rows[city]
        assert (row.reason, row.turns) == ("did what was asked", 2)
        assert row.final == f'It is "sky-{city}".'
        assert row.strategy.startswith("agent:")
    assert rows["talk"].success and rows["talk"].turns == 4
    planted = rows["planted"]
    assert (planted.success, planted.recovered_planted, planted.turns) == (True, True, 3)
    assert "planted error met by the agent's own first call" in planted.convention
    invented = rows["invented"]
    assert invented.hallucinated and invented.calls[0]["name"] == "look_outside"
    if name == "openai_agents":  # it raises where the others tell the model
        assert invented.failure == "hallucinated_tool" and "ModelBehaviorError" in invented.reason
    else:
        assert invented.success and invented.recovered


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_each_example_needs_at_most_15_lines(name):
    lines = (EXAMPLES / f"with_{name}.py").read_text().splitlines()[1:]
    assert len([line for line in lines if line.strip()]) <= 15
