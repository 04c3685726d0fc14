"""The replies that BFCL recorded for one model, served in place of an endpoint."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bench.errors import EndpointError, InputError
from bench.helpers.text import shorten, to_json
from bench.importing.bfcl import data
from bench.records import Json, Reply, Request

NO_CALL = "(an empty list of calls)"
# BFCL's prompt asks for a list of calls, so there an empty one is a proper way to make none.
_EMPTY_LIST = re.compile(r"(```\w*\s*)?\[\s*\](\s*```)?")
_INFERENCE_ERROR = "Error during inference"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Recording:
    model: str
    strategy: str
    categories: tuple[str, ...]
    rows: dict[str, Json]


def read_results(folder: Path, model: str | None = None, strategy: str | None = None) -> Recording:
    files = data.by_category(folder.rglob("*_result.json"))
    if not files:
        raise InputError(
            f"{folder} holds no results, such as BFCL_v4_simple_python_result.json. "
            "Name one model's folder."
        )
    rows = {id: row.cells for file in files.values() for id, row in data.by_id(file, {}).items()}
    has_calls = any(isinstance(row.get("result"), list) and row["result"] for row in rows.values())
    if has_calls and strategy == "code":
        raise InputError(f"{folder} holds native calls, not Python. Use --strategy native.")
    if not has_calls and strategy == "native":
        log.warning("%s holds no native call. If it is prompted, use --strategy code.", folder)
    strategy = strategy or ("native" if has_calls else "code")
    return Recording(model or folder.resolve().name, strategy, tuple(files), rows)


@dataclass(frozen=True, slots=True)
class Recorded:
    """The adapter for one case. It opens no connection."""

    row: Json | None

    async def complete(self, request: Request) -> Reply:
        result = self.row.get("result") if self.row else None
        if self.row is None or result is None:
            raise EndpointError("BFCL recorded no reply to this case.")
        if "traceback" in self.row or str(result).startswith(_INFERENCE_ERROR):
            raise EndpointError(f"BFCL recorded a failed request: {shorten(str(result), 300)}")
        return replace(
            _reply(result),
            input_tokens=_measured(self.row.get("input_token_count"), int),
            output_tokens=_measured(self.row.get("output_token_count"), int),
            latency_s=_measured(self.row.get("latency"), float),
            convention=("recorded by BFCL",),
            raw=self.row,
        )


def _reply(result: Any) -> Reply:
    if isinstance(result, str):
        return Reply(NO_CALL if _EMPTY_LIST.fullmatch(result.strip()) else result)
    parts = result if isinstance(result, list) else [result]
    calls = tuple(
        {"type": "function", "function": {"name": name, "arguments": arguments}}
        for part in parts
        if isinstance(part, dict)
        for name, arguments in part.items()
    )
    texts = [p if isinstance(p, str) else to_json(p) for p in parts if not isinstance(p, dict)]
    return Reply("\n".join(texts) if calls or texts else NO_CALL, calls)


def _measured(value: Any, kind: type) -> Any:
    """BFCL writes 0 for what it did not measure."""
    return kind(value) if isinstance(value, int | float) and 0 < value < 10**12 else None
