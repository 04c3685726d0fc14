"""Find the fenced code blocks of a Markdown text."""

import re
from dataclasses import dataclass

FENCE_MARKS = re.compile(r"```\w{0,20}+")
_OPENING = re.compile(r"(?<![`~])(`{3,}+|~{3,}+)[ \t]*+([\w+#.-]*+)[ \t]*+\r?\n")


@dataclass(frozen=True, slots=True)
class Fence:
    language: str
    body: str
    start: int
    end: int
    is_closed: bool


def fences(text: str) -> list[Fence]:
    """A fence closes where its marks end a line and stand alone or follow a call's bracket."""
    found: list[Fence] = []
    while opening := _OPENING.search(text, found[-1].end if found else 0):
        marks = f"{opening[1][0]}{{{len(opening[1])},}}+"
        pattern = re.compile(rf"(?:^[ \t]*+|(?<=\))){marks}[ \t\r]*+$", re.MULTILINE)
        closing = pattern.search(text, opening.end())
        stop, end = closing.span() if closing else (len(text), len(text))
        body = text[opening.end() : stop]
        found.append(Fence(opening[2].lower(), body, opening.start(), end, closing is not None))
    return found
