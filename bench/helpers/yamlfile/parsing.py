"""YAML as JSON values, built from libyaml's events. Only what JSON would type is typed."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from bench.helpers.text import shorten

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 1_000_000
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, or holds itself. Flatten it."
JSON_COMMENT = "a comment starts here, and JSON allows none. Remove it."

# For each mapping and list, by its `id`, the line of each key or item.
Lines = dict[int, dict[Any, int]]

_WORDS = {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,300})")
_DECIMAL = re.compile(r"[-+]?(?=\.?[0-9])(0|[1-9][0-9]{0,200})?(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")
_STANDARD = "tag:yaml.org,2002:"
_TYPED_TAGS = {_STANDARD + name for name in ("int", "float", "bool", "null")}
_OTHER_TAGS = {"!", *(_STANDARD + name for name in ("str", "timestamp", "binary", "map", "seq"))}

# JSON spells an emoji as two escapes, which libyaml refuses. They pass it behind a noncharacter.
_SURROGATE_ESCAPE = re.compile(rb"\\u(?=[dD][89a-fA-F][0-9a-fA-F]{2})")
_MASK = r"\uFDD0"
_MASKED_SURROGATE = re.compile("\ufdd0([0-9a-fA-F]{4})")

_TEXT_OR_COMMENT = re.compile(r"""["](?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*|(?<![:/])(//|/\*)""")

_ODD_SPACE = "a no-break or full-width space stands where YAML needs a plain one. Retype it."
_SLIPS = {
    r" *\t": "YAML cannot be indented with tabs. Use spaces.",
    r" *(//|/\*)": "a comment is written with # in YAML, and JSON allows none. Change it.",
    r"```": "this is the fence of a Markdown code block. Remove it, and the one at the end.",
    r"[ -]*([\w$]+:)?[\xa0\u3000]": _ODD_SPACE,
    r"[ -]*[\w$]+：": "a full-width colon follows the key. Type `: ` instead.",
    r"(<{7}|={7}|>{7})": "a merge conflict is marked here. Resolve it.",
}


class Refusal(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def parse(source: bytes) -> tuple[Any, Lines]:
    try:
        builder = _Builder(source)
        return builder.document(), builder.lines
    except yaml.MarkedYAMLError as error:
        raise _syntax_refusal(error, source) from None
    except yaml.reader.ReaderError as error:
        line = source.count(b"\n", 0, error.position) + 1
        raise Refusal(line, f"not plain text: {error.reason}. Save it as UTF-8.") from None


def refuse_comments(text: str) -> None:
    """For a JSON file. Read as YAML, a `//` comment would become part of the next value."""
    if "//" in text or "/*" in text:
        for found in _TEXT_OR_COMMENT.finditer(text):
            if found[1]:
                raise Refusal(text.count("\n", 0, found.start()) + 1, JSON_COMMENT)


def typed(text: str) -> Any:
    """What unquoted text means. Dates and zero-padded numbers stay as written."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    return (
        int(text) if _INTEGER.fullmatch(text) else float(text) if _DECIMAL.fullmatch(text) else text
    )


class _Builder:
    """Stops at a limit as soon as it is passed, before the rest of the file is read."""

    def __init__(self, source: bytes) -> None:
        masked, self._masks = _SURROGATE_ESCAPE.subn(lambda _: _MASK.encode(), source)
        self._next: Callable[[], Any] = yaml.CSafeLoader(masked).get_event
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # with its size and its levels
        self._size = self._aliased = self._deepest = 0
        self.lines: Lines = {}

    def document(self) -> Any:
        found = None
        while (event := self._next()) is not None:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, 0)) is not None:
                if found is not None:
                    raise _refusal(event, "a second document starts here. Remove the `---` above.")
                found = value
        return found

    def _value(self, event: Any, depth: int) -> Any:
        if event.anchor is None:
            return self._written(event, depth)
        if type(event) is yaml.AliasEvent:
            return self._aliased_value(event, depth)
        self._anchors[event.anchor] = (
            None,
            0,
            MAX_DEPTH + 1,
        )  # until it ends, it would hold itself
        size, deepest, self._deepest = self._size, self._deepest, depth
        value = self._written(event, depth)
        self._anchors[event.anchor] = (value, self._size - size, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _aliased_value(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            fix = "Define it above, or put text that starts with * in quotes."
            raise _refusal(event, f"there is no anchor &{shorten(event.anchor, 60)}. {fix}")
        value, size, levels = self._anchors[event.anchor]
        self._reach(event, depth + levels)
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise _refusal(event, f"aliases add over {MAX_ALIASED_VALUES:,} values. Use fewer.")
        return value

    def _written(self, event: Any, depth: int) -> Any:
        tag = event.tag
        if tag and tag not in _TYPED_TAGS | _OTHER_TAGS:
            fix = "Remove it, or put text that starts with ! in quotes."
            raise _refusal(event, f"there is no constructor for the tag {shorten(tag, 60)}. {fix}")
        if type(event) is yaml.ScalarEvent:
            text = self._text(event)
            return typed(text) if (tag in _TYPED_TAGS if tag else not event.style) else text
        self._size += 1
        self._reach(event, depth + 1)
        if type(event) is yaml.MappingStartEvent:
            return self._mapping(depth + 1)
        return self._list(depth + 1)

    def _reach(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise _refusal(event, TOO_DEEP)
        self._deepest = max(depth, self._deepest)

    def _text(self, event: Any) -> str:
        text: str = event.value
        self._size += 1 + len(text) // 100
        if not self._masks:
            return text
        text = _MASKED_SURROGATE.sub(lambda found: chr(int(found[1], 16)), text)
        return (
            text.replace(_MASK, r"\u").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )

    def _list(self, depth: int) -> list[Any]:
        items: list[Any] = []
        lines = {}
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            lines[len(items)] = event.start_mark.line + 1
            items.append(self._value(event, depth))
        self.lines[id(items)] = lines
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        lines: dict[str, int] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            is_text = type(event) is yaml.ScalarEvent and event.anchor is None
            key = self._text(event) if is_text else self._value(event, depth)
            if not isinstance(key, str):
                raise _refusal(event, "a key must be plain text. Put the value in quotes.")
            if is_text and not event.style and key.startswith(("\xa0", "\u3000")):
                raise _refusal(event, _ODD_SPACE)
            if key in lines:
                fix = f"Line {lines[key]} has it too. Remove one."
                raise _refusal(event, f'duplicate key "{shorten(key, 60)}". {fix}')
            lines[key] = event.start_mark.line + 1
            value = self._value(self._next(), depth)
            if key != "<<" or not is_text or event.style:
                mapping[key] = value
                continue
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise _refusal(event, "`<<` takes a mapping, such as `<<: *defaults`.")
                mapping |= {name: one for name, one in merged.items() if name not in mapping}
        self.lines[id(mapping)] = lines
        return mapping


def _refusal(event: Any, message: str) -> Refusal:
    return Refusal(event.start_mark.line + 1, message)


def _syntax_refusal(error: yaml.MarkedYAMLError, source: bytes) -> Refusal:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "nesting depth" in str(error.problem):  # libyaml looks ahead, and has a limit of its own
        return Refusal(line, TOO_DEEP)
    if "escape" in str(error.problem):
        return Refusal(line, "a backslash is an escape in double quotes. Use single quotes.")
    lines = source.splitlines()
    began = error.context_mark.line + 1 if error.context_mark else line
    for number in (line, line - 1, began):  # the parser may stumble only on the next line
        text = b"".join(lines[number - 1 : number]).decode(errors="replace")
        for pattern, message in _SLIPS.items():
            if re.match(pattern, text):
                return Refusal(number, message)
    return Refusal(
        began if (error.context or "").startswith("while scanning") else line,
        f"not valid YAML: {shorten(str(error.problem), 160)}. Check the indentation, "
        "and put quotes around text that holds a colon, comma, bracket or #.",
    )
