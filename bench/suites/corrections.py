"""The fingerprints that built-in tasks had before their expectations were corrected."""

import json
from functools import cache
from pathlib import Path

# A line for each corrected task: its id, and its fingerprints from the oldest to today's.
FILE = Path(__file__).with_name("corrections.jsonl")


def former_fingerprints(task_id: str, fingerprint: str) -> tuple[str, ...]:
    """None for a copy of the task whose expectations a user has edited since."""
    return _corrections().get((task_id, fingerprint), ())


@cache
def _corrections() -> dict[tuple[str, str], tuple[str, ...]]:
    lines = map(json.loads, FILE.read_text("utf-8").splitlines())
    return {
        (task_id, fingerprint): tuple(history[:index])
        for task_id, *history in lines
        for index, fingerprint in enumerate(history)
    }
