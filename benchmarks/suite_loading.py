"""CPU time to load a suite, by size and format, beside PyYAML's libyaml loader.

Usage: python benchmarks/suite_loading.py

The tasks are the weather suite's, repeated with new ids and words. The peer only parses the same
YAML file, while `load_suite` also validates every task against the tools' schemas.
"""

import csv
import gc
import itertools
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet
import yaml

from bench.suites.loading import load_suite

SIZES = (1_000, 10_000)
REPEATS = 3


def write(folder: Path, size: int) -> dict[str, Callable[[], Any]]:
    """A way to load the same tasks from each format."""
    suite = load_suite("weather").model_dump(mode="json", exclude_unset=True)
    originals = itertools.islice(itertools.cycle(suite.pop("tasks")), size)
    tasks = [t | {"id": f"t{n}", "user": f"{t['user']} ({n})"} for n, t in enumerate(originals)]
    lines = [json.dumps(task) for task in tasks]
    (folder / "tasks.jsonl").write_text("\n".join(lines))
    columns = list({key: None for task in tasks for key in task})
    cells = [{key: _cell(task.get(key, "")) for key in columns} for task in tasks]
    pyarrow.parquet.write_table(pa.Table.from_pylist(cells), folder / "tasks.parquet")
    with (folder / "tasks.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *(row.values() for row in cells)])

    def saved(name: str, keys: dict[str, Any]) -> Path:
        path = folder / f"{name}.yaml"
        style = {"sort_keys": False, "default_flow_style": None, "allow_unicode": True}
        path.write_text(yaml.dump(suite | keys, Dumper=yaml.CSafeDumper, **style), "utf-8")
        return path

    whole = saved("whole", {"tasks": list(map(json.loads, lines))})  # copies, so with no aliases
    paths = {"YAML": whole} | {
        name: saved(name, {"tasks_from": f"tasks.{name.lower()}"})
        for name in ("JSONL", "CSV", "Parquet")
    }
    loaders = {name: lambda path=path: load_suite(path) for name, path in paths.items()}
    return loaders | {
        "PyYAML, parsing only": lambda: yaml.load(whole.read_bytes(), yaml.CSafeLoader)
    }


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def cpu_seconds(work: Callable[[], Any]) -> float:
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    times: dict[str, list[float]] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for name, load in write(Path(folder), size).items():
                times.setdefault(name, []).append(min(cpu_seconds(load) for _ in range(REPEATS)))
    print(f"| Tasks in | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|{'--:|' * len(SIZES)}")
    for name, seconds in times.items():
        print(f"| {name} | {' | '.join(f'{one:.2f} s' for one in seconds)} |")


if __name__ == "__main__":
    main()
