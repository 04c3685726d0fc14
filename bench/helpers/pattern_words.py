"""Say in plain words what a regular expression accepts."""

import itertools
import re

from bench.helpers.text import to_json

_MOST_SPELT_OUT = 12


def in_words(pattern: str) -> str:
    """What follows "text" in a reason. A pattern that is a list of words is spelt out."""
    words: dict[str, list[str]] = {}
    for option in re.split(r"\|(?![^(]*\))", pattern.replace("(?:", "(").replace(r"\b", "")):
        verb = {"^$": "is", "^": "starts with", "$": "ends with", "": "holds"}[
            "^" * option.startswith("^") + "$" * option.endswith("$")
        ]
        parts = re.split(r"\(([^()]*)\)", option.removeprefix("^").removesuffix("$"))
        choices = [part.split("|") if n % 2 else [part] for n, part in enumerate(parts)]
        spelt = map("".join, itertools.islice(itertools.product(*choices), _MOST_SPELT_OUT + 1))
        words.setdefault(verb, []).extend(spelt)
    listed = [word for some in words.values() for word in some]
    if len(listed) > _MOST_SPELT_OUT or not all(re.fullmatch(r"[\w '/@-]+", w) for w in listed):
        return "that fits the task's pattern"
    return "that " + " or ".join(f"{v} {' or '.join(map(to_json, w))}" for v, w in words.items())
