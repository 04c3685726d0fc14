"""CSV as spreadsheets save it: any usual separator, a title above the header, empty rows."""

import contextlib
import csv
import io
import itertools
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from bench.errors import InputError
from bench.helpers import yamlfile
from bench.helpers.text import plural, shorten
from bench.suites.task_sources.source import Row, TaskSource

HEADER_WITHIN_ROWS = 50
_SEPARATORS = ",;\t|"


def read_csv(path: Path, source: TaskSource) -> Iterator[Row]:
    # A model writes "é" as one character, so an expected value must too.
    text = unicodedata.normalize("NFC", source.text_of(path))
    csv.field_size_limit(yamlfile.MAX_BYTES)
    separator, header_line, header = _find_header(path, text, source)
    for line, cells in _records(path, text, separator):
        named = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        if line <= header_line or not any(cells) or cells in (header, ["```"]):
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}:{line}: {len(cells)} cells under a header of {len(header)}. "
                f"Put double quotes around a cell that holds {separator!r}."
            )
        if any(header[len(cells) :]):  # a row that was cut short would expect no call
            missing = next(filter(None, header[len(cells) :]))
            raise InputError(
                f"{path}:{line}: {plural(len(cells), 'cell')} under a header of {len(header)}, so "
                f'"{missing}" is missing. Write a {separator!r} before each empty cell too.'
            )
        yield Row(named, f"{path}:{line}", is_table=True)


def _find_header(path: Path, text: str, source: TaskSource) -> tuple[str, int, list[str]]:
    """The row that names the most columns of a task, under the separator that shows them."""
    best, found = 0, None
    for separator in _SEPARATORS:
        with contextlib.suppress(InputError):  # quotes make no sense under a wrong separator
            for line, cells in itertools.islice(
                _records(path, text, separator), HEADER_WITHIN_ROWS
            ):
                meanings = {meaning for cell in cells for meaning in source.meanings(cell)}
                if len(meanings) > best and meanings & {"user", "messages"}:
                    best, found = len(meanings), (separator, line, cells)
    if found is None:
        first = shorten(text.lstrip().partition("\n")[0], 80)
        raise InputError(
            f'{path}:1: no header names the column "{source.columns.get("user") or "user"}". '
            f'The file begins "{first}". Add a header, or say `columns: {{user: YOUR_COLUMN}}`.'
        )
    _, line, header = found
    for name in header:
        if source.meanings(name) and header.count(name) > 1:
            raise InputError(f'{path}:{line}: two columns are named "{name}". Rename one.')
    return found


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        fix = 'Close each quoted cell, and write a quote inside it as "".'
        raise InputError(f"{path}:{line}: not valid CSV: {error}. {fix}") from None
