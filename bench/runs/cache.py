"""The reply cache: the same request to the same endpoint is paid for once."""

import json
import sqlite3
from dataclasses import replace
from pathlib import Path

from bench.adapters.base import Adapter, Endpoint
from bench.errors import EndpointError, InputError
from bench.records import Reply, Request
from bench.runs import codec
from bench.text import digest

# Part of the file's name. Raise it when an adapter sends or reads anything differently.
FORMAT_VERSION = 1


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path = folder / f"replies-v{FORMAT_VERSION}.sqlite"
            self._db = sqlite3.connect(
                path, isolation_level=None, timeout=60, check_same_thread=False
            )
            self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT);"
            )
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"cannot use the reply cache in {folder} ({error}). Pass --cache-dir or --no-cache."
            ) from None

    def get(self, key: str) -> Reply | None:
        row = self._db.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        return codec.load_reply(json.loads(row[0])) if row else None

    def put(self, key: str, reply: Reply) -> None:
        self._db.execute("REPLACE INTO replies VALUES (?, ?)", (key, json.dumps(codec.dump(reply))))

    def close(self) -> None:
        self._db.close()


class Cached:
    """With no adapter behind it, it replays and nothing else."""

    def __init__(self, adapter: Adapter | None, endpoint: Endpoint, cache: ReplyCache) -> None:
        self._adapter = adapter
        self._cache = cache
        self._identity = [endpoint.adapter, endpoint.model, endpoint.base_url, endpoint.parameters]

    async def complete(self, request: Request) -> Reply:
        key = digest([self._identity, codec.dump(request)])
        if reply := self._cache.get(key):
            return replace(reply, replayed=True)
        if self._adapter is None:
            raise EndpointError(
                "this request is not in the reply cache. A new or edited prompt needs the model: "
                "run without --offline."
            )
        reply = await self._adapter.complete(request)
        self._cache.put(key, reply)
        return reply
