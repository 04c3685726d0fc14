"""A run's folder: `manifest.json`, and `episodes.sqlite` with one transaction for each episode."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock

from bench.errors import InputError, StorageError
from bench.records import Episode, Json
from bench.runs import codec
from bench.runs.manifest import FORMAT_VERSION
from bench.runs.rows import COLUMNS, KEY
from bench.text import digest, encodable

MANIFEST = "manifest.json"
DATABASE = "episodes.sqlite"

_MANIFEST_KEYS = ("versions", "first_look", "settings", "models", "prompts", "selected", "suites")
_SHARED_FROM_CHARACTERS = 200
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS episodes ({", ".join(COLUMNS)}, UNIQUE ({", ".join(KEY)}));
CREATE TABLE IF NOT EXISTS transcripts ({", ".join(KEY)}, transcript, UNIQUE ({", ".join(KEY)}));
CREATE TABLE IF NOT EXISTS shared (id TEXT PRIMARY KEY, value);
"""

Key = Sequence[str | int]


def read_manifest(folder: Path) -> Json:
    path = folder / MANIFEST
    try:
        manifest: Json = json.loads(path.read_bytes())
        version = int(manifest["format_version"])
    except (OSError, ValueError, LookupError, TypeError):
        problem = f"its {MANIFEST} is not a run's" if path.exists() else f"it has no {MANIFEST}"
        why = problem if folder.exists() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {why}. `bench list` shows the runs.") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer bench (format {version}). Upgrade.")
    if missing := [key for key in _MANIFEST_KEYS if key not in manifest]:
        raise InputError(f'{path} lacks "{missing[0]}". Restore it, or make the run again.')
    return manifest


class Reader:
    """Holds no connection between calls, so it also reads a run that is still being written."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / DATABASE
        self._shared: dict[str, Any] = {}

    def rows(self, columns: Sequence[str] = tuple(COLUMNS)) -> list[tuple[Any, ...]]:
        with self._connect() as db:
            return db.execute(f"SELECT {', '.join(columns)} FROM episodes").fetchall()

    def transcripts(self, **where: str | int) -> Iterator[tuple[Key, Episode, Json]]:
        """Each episode's key, its transcript, and the reason for each verdict."""
        condition = " AND ".join(["1", *(f"{name} = ?" for name in KEY if name in where)])
        values = [where[name] for name in KEY if name in where]
        with self._connect() as db:
            for *key, text in db.execute(f"SELECT * FROM transcripts WHERE {condition}", values):
                stored = json.loads(text)
                for step in stored["episode"]["steps"]:
                    if step["reply"] and "sent" in step["reply"]:
                        step["reply"]["sent"] = self._restore(db, step["reply"]["sent"])
                yield tuple(key), codec.load_episode(stored["episode"]), stored["verdicts"]

    def _restore(self, db: sqlite3.Connection, value: Any, depth: int = 2) -> Any:
        if isinstance(value, dict) and list(value) == ["$shared"]:
            name = value["$shared"]
            if name not in self._shared:
                (text,) = db.execute("SELECT value FROM shared WHERE id = ?", (name,)).fetchone()
                self._shared[name] = json.loads(text)
            return self._shared[name]
        if depth and isinstance(value, dict):
            return {key: self._restore(db, item, depth - 1) for key, item in value.items()}
        if depth and isinstance(value, list):
            return [self._restore(db, item, depth - 1) for item in value]
        return value

    @contextlib.contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            uri = f"{self._path.resolve().as_uri()}?mode=ro"
            with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=60)) as db:
                yield db
        except sqlite3.Error as error:
            raise InputError(f"{self._path} cannot be read ({error}). Restore it.") from None


class Writer:
    """The one writer of a run. Use it as a context manager."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = filelock.FileLock(folder / ".lock", timeout=0, thread_local=False)

    def __enter__(self) -> "Writer":
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._db = sqlite3.connect(self.folder / DATABASE, timeout=5, check_same_thread=False)
            self._db.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; {_SCHEMA}")
        except filelock.Timeout:
            raise InputError(f"another bench is writing {self.folder}. Wait for it.") from None
        except (OSError, sqlite3.Error) as error:
            self._lock.release()
            raise InputError(f"cannot write {self.folder} ({error}). Change --out.") from None
        return self

    def __exit__(self, *_: object) -> None:
        # One plain file at rest, which opens from a read-only folder. A reader may prevent it.
        with contextlib.suppress(sqlite3.Error):
            self._db.execute("PRAGMA journal_mode=DELETE")
        self._db.close()
        self._lock.release()

    def write_manifest(self, manifest: Json) -> None:
        text = encodable(json.dumps(manifest, ensure_ascii=False, indent=1))
        partial = self.folder / f"{MANIFEST}.partial"
        with self._storing():
            partial.write_text(f"{text}\n", encoding="utf-8")
            partial.replace(self.folder / MANIFEST)

    def add(self, row: Json, episode: Episode, verdicts: Json) -> None:
        """Store an episode, in place of any earlier one with the same key."""
        stored = codec.dump_episode(episode)
        cells = [_cell(row[name]) for name in COLUMNS]
        with self._storing(), self._db:
            for step in stored["steps"]:
                if step["reply"] and "sent" in step["reply"]:
                    step["reply"]["sent"] = self._share(step["reply"]["sent"])
            transcript = json.dumps({"episode": stored, "verdicts": verdicts}, default=str)
            self._replace("episodes", cells)
            self._replace("transcripts", [*(row[name] for name in KEY), transcript])

    def _replace(self, table: str, cells: list[Any]) -> None:
        self._db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(cells))})", cells)

    def _share(self, body: Json) -> Json:
        """Store once what recurs in requests: the tools, the system prompt, earlier messages."""
        return {
            name: [self._once(item) for item in value]
            if name in ("messages", "input", "contents") and isinstance(value, list)
            else self._once(value)
            for name, value in body.items()
        }

    def _once(self, value: Any) -> Any:
        text = json.dumps(value, default=str)
        if len(text) < _SHARED_FROM_CHARACTERS:
            return value
        name = digest(text)
        self._db.execute("INSERT OR IGNORE INTO shared VALUES (?, ?)", (name, text))
        return {"$shared": name}

    @contextlib.contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            fix = "Free some space, then run the same command to resume."
            raise StorageError(f"cannot write to {self.folder} ({error}). {fix}") from None


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value)
    return encodable(value) if isinstance(value, str) else value
