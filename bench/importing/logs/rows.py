"""Split a log file into rows, so that one damaged row costs only itself."""

import csv
import gzip
import io
import itertools
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.helpers import yamlfile
from bench.helpers.yamlfile.parsing import JSON_COMMENT, TOO_DEEP

MAX_BYTES = 200_000_000

_GAP = re.compile(r"[\s,]*+")
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder()


@dataclass(slots=True)
class SkippedRows:
    """The rows that gave no task: each one's line, and why."""

    reasons: list[tuple[int, str]] = field(default_factory=list)

    def add(self, line: int, why: object) -> None:
        self.reasons.append((line, str(why)))


def read_rows(path: Path, skipped: SkippedRows) -> Iterator[tuple[int, Any]]:
    """Each row with its line, or in a Parquet file its number."""
    kind = Path(path.name.lower().removesuffix(".gz")).suffix
    source = _bytes(path)
    if kind == ".parquet":
        return _parquet_rows(source, path)
    yamlfile.refuse_binary(path, source)
    encoding = json.detect_encoding(source)
    text = source.decode(encoding, "surrogateescape" if "8" in encoding else "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _csv_rows(text, skipped) if kind == ".csv" else _json_rows(text, skipped)


def _bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        why = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {why}.") from None
    if len(source) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES // 10**6} MB. Split it.")
    return source


def _json_rows(text: str, skipped: SkippedRows) -> Iterator[tuple[int, Any]]:
    """JSON values, one after another or in a list, each on one line or on many."""
    if opening := re.match(r"\s*\[(?=\s*[{\]])", text):
        text = opening[0].replace("[", " ") + text[opening.end() :].rstrip().removesuffix("]")
    first = re.search(r"^[ \t]*(?=\{)", text, re.MULTILINE)
    depth = len(first[0]) if first else 0
    # A row starts on a line that is indented no further than the first row's.
    is_flat = bool(re.match(r'\s*\{\n"', text))  # printed on many lines with no indentation
    starts = re.finditer(rf"^[ \t]{{0,{depth}}}(?![\s\]}}]|$)", text, re.MULTILINE)
    edges = [0, *(() if is_flat else (found.start() for found in starts)), len(text)]
    line = 1
    for start, end in itertools.pairwise(edges):
        yield from _values(chunk := text[start:end], line, skipped)
        line += chunk.count("\n")


def _values(chunk: str, line: int, skipped: SkippedRows) -> Iterator[tuple[int, Any]]:
    counted = position = 0
    while (gap := _GAP.match(chunk, position)) and (start := gap.end()) < len(chunk):
        line += chunk.count("\n", counted, start)
        counted = start
        try:
            value, position = _DECODER.raw_decode(chunk, start)
        except json.JSONDecodeError as error:
            is_comment = chunk.startswith(("//", "/*"), error.pos)
            skipped.add(line, JSON_COMMENT if is_comment else f"not valid JSON: {error.msg}.")
            return
        except (RecursionError, ValueError):
            skipped.add(line, TOO_DEEP)
            return
        if _UNDECODED.search(chunk, start, position):
            skipped.add(line, "not UTF-8 text. Save the file as UTF-8.")
        else:
            yield line, value


def _csv_rows(text: str, skipped: SkippedRows) -> Iterator[tuple[int, Any]]:
    csv.field_size_limit(MAX_BYTES)
    separator = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    header = next(reader, [])
    line = reader.line_num + 1
    for cells in reader:
        if any(map(_UNDECODED.search, cells)):
            skipped.add(line, "not UTF-8 text. Save the file as UTF-8.")
        elif len(cells) == len(header):
            yield line, dict(zip(header, cells, strict=True))
        elif any(cells):
            skipped.add(line, f"{len(cells)} cells under a header of {len(header)}.")
        line = reader.line_num + 1


def _parquet_rows(source: bytes, path: Path) -> Iterator[tuple[int, Any]]:
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(io.BytesIO(source)).iter_batches(batch_size=1000)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from None
