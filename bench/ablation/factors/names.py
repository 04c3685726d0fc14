"""The names of tools, changed wherever they occur."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from bench.ablation.parts import calls_in, copy_of, rules_in, tools_in
from bench.records import Json

_VERBS = (
    "add apply approve book build buy calculate call cancel change check close compare compute "
    "confirm convert count create delete describe download edit estimate fetch find generate get "
    "issue list load look_up lookup make modify move open place play post query read register "
    "remove request reserve retrieve run save schedule search sell send set show start stop submit "
    "track translate update upload validate verify write"
)
_LEADING_VERB = re.compile(rf"(?<![^.])(?i:{'|'.join(_VERBS.split())})(?:[_-](?=\w)|(?=[A-Z]))")
# A name such as `search` is a word too, and prose that holds it must stay as it is.
_IS_CODE = re.compile(r"[_.-]|[a-z][A-Z]")


def names(suite: Json) -> dict[str, Json]:
    """Names without their verbs, or numbered."""
    written = list(dict.fromkeys(tool["name"] for tool in tools_in(suite)))
    return {
        "noun-only": _renamed(suite, _nouns(written)),
        "opaque": _renamed(suite, {name: f"tool_{n}" for n, name in enumerate(written, 1)}),
    }


def _nouns(written: list[str]) -> dict[str, str]:
    """Without their verbs, `get_order` and `cancel_order` become `order` and `order_2`."""
    bare = {name: _LEADING_VERB.sub("", name, count=1) for name in written}
    uses = Counter(name for name in written if bare[name] == name)
    nouns = {}
    for name, noun in bare.items():
        uses[noun] += noun != name
        nouns[name] = noun if noun == name or uses[noun] == 1 else f"{noun}_{uses[noun]}"
    return nouns


def _renamed(suite: Json, new: dict[str, str]) -> Json:
    suite = copy_of(suite)
    for task in suite["tasks"]:
        ids = {call.get("id") for call in task["expect"]["calls"]}
        for call in calls_in(task):
            call["name"] = new.get(call["name"], call["name"])  # a planted one may be invented
            if "after" in call:
                call["after"] = [one if one in ids else new[one] for one in call["after"]]
        if "returns" in task:
            task["returns"] = {new[name]: rules for name, rules in task["returns"].items()}
        if "without_tools" in task:
            task["without_tools"] = [new[name] for name in task["without_tools"]]
    for tool in tools_in(suite):
        tool["name"] = new[tool["name"]]

    def respell(word: re.Match[str]) -> str:
        return new.get(word[0], word[0]) if _IS_CODE.search(word[0]) else word[0]

    for holder in (suite, *suite["tasks"], *tools_in(suite), *rules_in(suite)):
        for key in holder.keys() & {
            "system",
            "user",
            "description",
            "parameters",
            "error",
            "result",
        }:
            holder[key] = _in_text(holder[key], respell)
    return suite


def _in_text(value: Any, respell: Callable[[re.Match[str]], str]) -> Any:
    if isinstance(value, str):
        return re.sub(r"\w+(?:[.-]\w+)*", respell, value, flags=re.ASCII)
    if isinstance(value, list):
        return [_in_text(item, respell) for item in value]
    if isinstance(value, dict):
        literal = ("required", "enum", "const", "default")  # these hold names and values, not prose
        return {k: v if k in literal else _in_text(v, respell) for k, v in value.items()}
    return value
