"""Episodes as JSON Lines, CSV or Parquet."""

import json
from typing import BinaryIO

import pandas as pd

from bench.helpers.text import printable, to_json
from bench.store.columns import COLUMNS

_LISTS = [name for name, dtype in COLUMNS.items() if dtype == "object"]
_TEXTS = [name for name, dtype in COLUMNS.items() if dtype == "str"]
_BEGINS_A_FORMULA = r"^(?=\s*[=+\-@＝＋－＠]|\t)"


def write_jsonl(episodes: pd.DataFrame, file: BinaryIO) -> None:
    """ASCII only, so that a reply can neither break a line nor steer a terminal."""
    values = episodes.astype(object).where(episodes.notna(), None)
    for row in values.itertuples(index=False):
        file.write(json.dumps(dict(zip(values.columns, row, strict=True))).encode() + b"\n")


def _write_csv(episodes: pd.DataFrame, file: BinaryIO) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    frame = episodes.copy()
    for name in _LISTS:
        frame[name] = frame[name].map(_printable_json)
    for name in _TEXTS:
        text = frame[name].map(printable, na_action="ignore").astype("str")
        frame[name] = text.str.replace(_BEGINS_A_FORMULA, "'", regex=True)
    frame.to_csv(file, index=False, encoding="utf-8", lineterminator="\n")


def _write_parquet(episodes: pd.DataFrame, file: BinaryIO) -> None:
    _with_json_calls(episodes).to_parquet(file, index=False)


def _with_json_calls(episodes: pd.DataFrame) -> pd.DataFrame:
    """`calls` as JSON text: Arrow would force every tool's arguments into one struct."""
    return episodes.assign(calls=episodes["calls"].map(to_json).astype("str"))


def _printable_json(value: object) -> str:
    text = to_json(value)
    return text if printable(text) == text else json.dumps(value)


WRITERS = {"jsonl": write_jsonl, "csv": _write_csv, "parquet": _write_parquet}
