"""The same episodes in Inspect AI, run by an interpreter that has it.

Arguments: those of bare_loop.py, then `defaults` or `tuned`.
"""

import itertools
import json
import sys
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams

SETTINGS = {"defaults": {}, "tuned": {"log_realtime": False, "log_buffer": 1000}}


def tool_of(spec: dict[str, Any]) -> ToolDef:
    async def answer(city: str, unit: str = "celsius") -> str:
        return json.dumps(spec["returns"][0]["result"])

    return ToolDef(answer, spec["name"], spec["description"], ToolParams(**spec["parameters"]))


def main(suite: dict[str, Any], url: str, episodes: int, concurrency: int, setting: str) -> None:
    tasks = itertools.islice(itertools.cycle(suite["tasks"]), episodes)
    task = inspect_ai.Task(
        dataset=[Sample(one["user"], target=one["expect"]["answer_contains"]) for one in tasks],
        solver=[
            system_message(suite["system"]),
            use_tools([tool_of(spec).as_tool() for spec in suite["tools"]]),
            generate(),
        ],
        scorer=includes(),
    )
    (log,) = inspect_ai.eval(
        task,
        model="openai-api/loopback/scripted",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_connections=concurrency,
        **SETTINGS[setting],
    )
    if log.status != "success" or log.results.scores[0].metrics["accuracy"].value != 1:
        sys.exit(f"Inspect AI did not pass every episode: {log.error}")


if __name__ == "__main__":
    path, url, episodes, concurrency, setting = sys.argv[1:]
    main(json.loads(Path(path).read_bytes()), url, int(episodes), int(concurrency), setting)
