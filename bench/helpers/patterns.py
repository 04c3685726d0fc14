"""Users' regular expressions, with a time limit so that none can hang a run."""

import regex

from bench.errors import InputError

TIME_LIMIT_S = 1.0
_ORDINARY_LENGTH = 2000


def check(pattern: object) -> None:
    if not isinstance(pattern, str):
        raise ValueError(f"a pattern must be text, not {pattern!r}. Put it in quotes.")
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"the pattern {pattern!r} is not valid: {error}.") from None


def found(pattern: str, text: str, *, ignore_case: bool = True) -> bool:
    flags = regex.IGNORECASE if ignore_case else 0
    try:
        return regex.search(pattern, text, flags, timeout=TIME_LIMIT_S) is not None
    except TimeoutError:
        if len(text) > _ORDINARY_LENGTH:
            return False  # a runaway reply must not end the run
        raise InputError(
            f"the pattern {pattern!r} took over {TIME_LIMIT_S:g} s on {len(text):,} characters. "
            "Rewrite it without nested repetition."
        ) from None
