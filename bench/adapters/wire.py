"""Read a response body without trusting it."""

import json
from typing import Any

from bench.text import encodable

MAX_DEPTH = 128
_MAX_DIGITS = 300


def decode_body(text: str) -> Any:
    """The body as JSON that can be stored again, or else as the text that it is."""
    try:
        body = json.loads(text, parse_int=_integer)
    except (ValueError, RecursionError):
        return text
    level = [body]
    for _ in range(MAX_DEPTH):
        level = [
            item
            for value in level
            if isinstance(value, dict | list)
            for item in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return body
    return text


def _integer(digits: str) -> int | float:
    """Python will not write a very long integer out again; as a float it reads as too large."""
    return int(digits) if len(digits) <= _MAX_DIGITS else float("inf")


def dig(value: Any, *path: str | int) -> Any:
    """`value[a][b]`, or None where the shape is not as expected."""
    for step in path:
        try:
            value = value[step] if isinstance(value, dict | list) else None
        except (LookupError, TypeError):
            return None
    return value


def count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None


def text_of(content: Any) -> str:
    """Content as a string, or as a list of parts of which only the text ones count."""
    if isinstance(content, list):
        parts = [part if isinstance(part, str) else dig(part, "text") for part in content]
        return encodable("".join(part for part in parts if isinstance(part, str)))
    if content is None or isinstance(content, str):
        return encodable(content or "")
    return json.dumps(content)
