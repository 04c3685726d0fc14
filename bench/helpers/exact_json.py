"""Parse JSON with nothing lost or guessed, and with the limits that a suite file has."""

import contextlib
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.helpers.text import shorten
from bench.helpers.yamlfile.parsing import JSON_COMMENT, MAX_DEPTH, TOO_DEEP


def parse(text: str) -> Any:
    """Raises ValueError with a sentence for the user."""
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise ValueError(JSON_COMMENT) from None
        near = shorten(text[max(0, error.pos - 10) : error.pos + 30])
        fix = 'Write it as {"city": "Paris"}: straight double quotes, no comment, no last comma.'
        raise ValueError(f"not valid JSON near `{near}`: {error.msg}. {fix}") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    if text.count("[") + text.count("{") > MAX_DEPTH:
        _check_depth(value, 1)
    return value


def decoded(value: Any) -> Any:
    """The list or object that a text spells, as data sets and exports keep them; else `value`."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            return parse(value)
    return value


def lines(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """The value on each line of a JSONL file, with the line's number."""
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            try:
                yield number, parse(line)
            except ValueError as why:
                raise InputError(f"{path}:{number}: {why}") from None


def _check_depth(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        for part in value.values() if isinstance(value, dict) else value:
            _check_depth(part, depth + 1)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'duplicate key "{shorten(key, 60)}". Remove one.')
        found[key] = value
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{shorten(text, 30)} is no JSON number. Write null, or leave it out.")
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
