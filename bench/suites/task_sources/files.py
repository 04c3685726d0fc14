"""The rows of one file, by its ending."""

import datetime
import decimal
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.helpers import exact_json, yamlfile
from bench.suites.task_sources.source import Row, TaskSource
from bench.suites.task_sources.spreadsheet import read_csv


def read_file(path: Path, source: TaskSource) -> Iterator[Row]:
    if reader := READERS.get(path.suffix.lower()):
        return reader(path, source)
    if not path.exists():
        hint = "A path starts from the suite's folder. For a hub id, write `dataset: owner/name`."
        raise InputError(f"{path}: there is no such file or folder. {hint}")
    yamlfile.read_bytes(path)  # which names a workbook or an archive as such
    raise InputError(f"{path}: cannot be read as tasks. Save it as one of {', '.join(READERS)}.")


def _read_yaml(path: Path, _: TaskSource) -> Iterator[Row]:
    document = yamlfile.read(path)
    is_suite = isinstance(document.data, dict) and "tasks" in document.data
    start, tasks = (["tasks"], document.data["tasks"]) if is_suite else ([], document.data)
    if not isinstance(tasks, list | None):
        raise document.mistake(start, "expected a list of tasks, each starting with `- `.")
    tools = document.data.get("tools") if is_suite else None
    for index, task in enumerate(tasks or ()):
        yield Row(task, str(path), within=(document, [*start, index]), file_tools=tools)


def _read_json(path: Path, source: TaskSource) -> Iterator[Row]:
    """One object on each line, or one list of them: both go by both endings."""
    text = source.text_of(path)
    if text.lstrip().partition("\n")[0].strip() == "{" or text.lstrip().startswith("["):
        return _read_yaml(path, source)
    return json_lines(text, path)


def json_lines(text: str, path: Path) -> Iterator[Row]:
    return (Row(cells, f"{path}:{line}") for line, cells in exact_json.lines(text, path))


def _read_parquet(path: Path, source: TaskSource) -> Iterator[Row]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
        yield from arrow_rows(file.iter_batches(batch_size=1000), str(path), source)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from None


def arrow_rows(batches: Iterable[Any], name: str, source: TaskSource) -> Iterator[Row]:
    """A column with no meaning for a task is left unread: it may hold anything, such as images."""
    number = 0
    for batch in batches:
        unread = dict.fromkeys(batch.column_names)
        used = batch.select([column for column in unread if source.meanings(column)])
        for cells in used.to_pylist(maps_as_pydicts="lossy"):
            number += 1
            origin = f"{name}, row {number}"
            try:
                yield Row(unread | _as_json(cells), origin, is_table=True)
            except ValueError as why:
                raise InputError(f"{origin}: {why}") from None


def _as_json(value: Any) -> Any:
    match value:
        case dict():  # Arrow gives each row the keys of all the others, as nulls
            converted = ((str(key), _as_json(part)) for key, part in value.items())
            return {key: part for key, part in converted if part is not None}
        case list():
            return list(map(_as_json, value))
        case datetime.date() | datetime.time():
            return value.isoformat()
        case float() | decimal.Decimal():
            return float(value) if math.isfinite(value) else None
        case str() | int() | None:
            return value
    raise ValueError(f"holds a value of type {type(value).__name__}. Store it as text.")


READERS: dict[str, Callable[[Path, TaskSource], Iterator[Row]]] = {
    ".yaml": _read_yaml,
    ".yml": _read_yaml,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".txt": read_csv,
    ".parquet": _read_parquet,
}
