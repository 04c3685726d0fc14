"""The fingerprints that built-in tasks had before their expectations were corrected."""

import json
from functools import cache
from pathlib import Path

# A line for each corrected task: its id, and its fingerprints from the oldest to today's.
FILE = Path(__file__).with_name("corrections.jsonl")


def former_fingerprints(task_id: str, fingerprint: str) -> tuple[str, ...]:
    """Empty for a copy of the task whose expectations a user has edited since."""
    return _corrections().get((task_id, fingerprint), ())


@cache
def _corrections() -> dict[tuple[str, str], tuple[str, ...]]:
    former: dict[tuple[str, str], tuple[str, ...]] = {}
    for task_id, *history in map(json.loads, FILE.read_text("utf-8").splitlines()):
        for index, fingerprint in enumerate(history):  # a translation may share a line's key
            former[task_id, fingerprint] = (
                *former.get((task_id, fingerprint), ()),
                *history[:index],
            )
    return former
