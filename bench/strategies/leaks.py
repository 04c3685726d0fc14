"""Spot a call that a model wrote into its text, where no application would run it."""

import re
from collections.abc import Collection

from bench.strategies.json_calls import HAS_ARGUMENTS

# The wrappers of Hermes and Qwen, Llama, Mistral, Anthropic, Harmony, DeepSeek, Kimi and Gemma.
_MARKER = re.compile(
    r"</?tool_call>|<function[=_ ]|<\|python_tag\|>|\[TOOL_CALLS\]|<invoke name=|\bto=functions\."
    r"|<｜tool▁call|<\|tool_calls?[_|>]|```tool_code|<TOOLCALL>"
)
_NAME = r"([\w.-]{1,128}+)"
_NAMED = re.compile(
    rf"""["'](?:name|tool|function|action)["']\s*+:\s*+["']{_NAME}["']"""
    rf"""|<function={_NAME}|<(?:invoke|function) name=["']{_NAME}|functions\.{_NAME}"""
    rf"|(?:\[TOOL_CALLS\]|<tool_call>|▁sep｜>|<\|python_tag\|>|```tool_code)\s*+{_NAME}"
)
_IS_DATA = re.compile(r"(?:```\w{0,20}+)?[\s\[]*+\{")
_STANDS_ALONE = re.compile(
    rf"^[ \t\[`]{{0,8}}+(?:functions\.)?{_NAME}(?:[(\[](\w++\s*+=)?| ?(?=\{{))"
    rf"|^Action: {_NAME}(\s++Action Input:|$)",
    re.MULTILINE,
)
_IN_A_SENTENCE = re.compile(rf"(?<![\w.-]){_NAME}\(\w++=")
_LOOKS_BACK = re.compile(r"#|\b(?:called|used|using|ran|from|according to)\W*+$", re.IGNORECASE)


def line_before(text: str, position: int, floor: int = 0) -> str:
    return text[max(floor, position - 200) : position].rpartition("\n")[2]


def only_mentions(before: str) -> bool:
    """Whether a call after these words is a comment, or an account of an earlier call."""
    return _LOOKS_BACK.search(before) is not None


def leaked_names(text: str, offered: Collection[str]) -> list[str] | None:
    """The tools that the text tries to call, or None if it is an ordinary answer."""
    names = [name for found in _NAMED.finditer(text) for name in found.groups() if name]
    is_wrapped = _MARKER.search(text) is not None
    if is_wrapped or (names and HAS_ARGUMENTS.search(text)):
        return list(dict.fromkeys(names))
    if _IS_DATA.match(text):
        quoted = [name for name in offered if f'"{name}"' in text or f"'{name}'" in text]
        if quoted:
            return quoted
    # An unknown name needs more evidence, since an answer may well show code.
    shows_code = "```" in text[1:]
    names = [
        found[1] or found[3]
        for found in _STANDS_ALONE.finditer(text)
        if (found[1] or found[3]) in offered
        or found[4]
        or (found[2] and found[1][0].islower() and not shows_code)
    ]
    names += [
        found[1]
        for found in _IN_A_SENTENCE.finditer(text)
        if found[1] in offered and not only_mentions(line_before(text, found.start()))
    ]
    return list(dict.fromkeys(names)) or None
