"""Spot a call that a model wrote into its text, where no application would run it."""

import re
from collections.abc import Collection

from bench.strategies.shapes import HAS_ARGUMENTS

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
    rf"^[ \t\[`]{{0,8}}+(?:functions\.)?{_NAME}(?:\((\w++\s*+=)?| ?(?=\{{))|^Action: {_NAME}$",
    re.MULTILINE,
)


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
    alone = [
        found[1] or found[3]
        for found in _STANDS_ALONE.finditer(text)
        # An unknown name needs more evidence, since an answer may well show code.
        if (found[1] or found[3]) in offered or (found[2] and found.start() == 0)
    ]
    return list(dict.fromkeys(alone)) or None
