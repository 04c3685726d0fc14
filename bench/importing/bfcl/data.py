"""BFCL's files: one for each category, with one object on each line."""

import re
from collections.abc import Iterable
from pathlib import Path

from bench.errors import InputError
from bench.helpers import yamlfile
from bench.records import Json
from bench.suites.task_sources import Row
from bench.suites.task_sources.files import json_lines

CATEGORIES = (
    "simple_python",
    "simple",  # its name before version 4
    "multiple",
    "parallel",
    "parallel_multiple",
    "irrelevance",
    "live_simple",
    "live_multiple",
    "live_parallel",
    "live_parallel_multiple",
    "live_irrelevance",
    "live_relevance",
)
_FILE_NAME = re.compile(r"BFCL_v\d+_(?P<category>\w+?)(_result)?\.jsonl?")


def by_category(paths: Iterable[Path]) -> dict[str, Path]:
    """The files of the single-turn Python categories, in the leaderboard's order."""
    found: dict[str, Path] = {}
    for path in sorted(paths):
        name = _FILE_NAME.fullmatch(path.name)
        if name and name["category"] in CATEGORIES:
            if first := found.get(name["category"]):
                raise InputError(
                    f"{first} and {path} are of the same category. "
                    "Name a folder with one version of the data, or one model's results."
                )
            found[name["category"]] = path
    return {category: found[category] for category in CATEGORIES if category in found}


def by_id(path: Path, needs: dict[str, type]) -> dict[str, Row]:
    """Of two lines with one id the later counts, since BFCL appends when it tries a case again."""
    rows = {}
    for row in json_lines(yamlfile.read_text(path), path):
        cells: Json = row.cells if isinstance(row.cells, dict) else {}
        for key, kind in {"id": str, **needs}.items():
            if key not in cells or not isinstance(cells[key], kind):
                raise row.mistake([], f'"{key}" is missing, or not as BFCL writes it. Restore it.')
        rows[cells["id"]] = row
    return rows
