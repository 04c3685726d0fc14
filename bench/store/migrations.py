"""Bring what an older bench stored up to today's format. Only writing to a run changes its files.

Format 2 added fields and columns, and records in fields what format 1 said only in words.
"""

import sqlite3
from collections.abc import Sequence

from bench.records import Delivery

_WITHOUT = "sent without "


def columns_of(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info('episodes')")}


def selection(db: sqlite3.Connection, columns: Sequence[str]) -> str:
    """The columns as SQL, with null in place of each that the run is too old to have."""
    present = columns_of(db)
    return ", ".join(name if name in present else "NULL" for name in columns)


def add_missing_columns(db: sqlite3.Connection, columns: Sequence[str]) -> None:
    """Safe to interrupt and to repeat."""
    present = columns_of(db)
    for name in columns:
        if name not in present:
            db.execute(f"ALTER TABLE episodes ADD COLUMN {name}")


def delivery_from_words(remarks: Sequence[str]) -> Delivery:
    dropped = tuple(one.removeprefix(_WITHOUT) for one in remarks if one.startswith(_WITHOUT))
    return Delivery("enforced" in remarks, dropped, tuple(remarks))
