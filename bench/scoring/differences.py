"""Say how a call differs from the expected one that it comes closest to."""

from collections.abc import Iterable
from typing import Any

from bench.helpers.text import shorten
from bench.scoring.attempts import Attempt, Review
from bench.suites import matchers


def difference(review: Review, indexes: Iterable[int], attempt: Attempt) -> str:
    """From the closest of these expected calls."""
    if review.case.task.tool(attempt.name or "") is None or attempt.arguments is None:
        return f"{attempt.name}: the arguments cannot be read"
    if (wrong := wrong_argument(review, indexes, attempt)) is None:
        return f"{attempt} is not the call that was needed then"
    name, wanted = wrong
    if name not in attempt.arguments:
        return f"{attempt.name}: {name} is left out, and should be {matchers.describe(wanted)}"
    given = shorten(matchers.describe(attempt.arguments[name], literal=True), 60)
    return f"{attempt.name}: {name} should be {matchers.describe(wanted)}, not {given}"


def wrong_argument(
    review: Review, indexes: Iterable[int], attempt: Attempt
) -> tuple[str, Any] | None:
    """The first one's name and expected value. A `first_try` is right until it gets its error."""
    calls, name = [review.expect.calls[index] for index in indexes], attempt.name
    options = [one.arguments for call in calls for one in call.options if one.name == name]
    if not attempt.retry:
        options += [call.first_try for call in calls if call.first_try and call.name == name]
    found = [wrong for option in options if (wrong := review.wrong_values(option, attempt))]
    return next(iter(min(found, key=len).items())) if found else None


def corrects(review: Review, later: Attempt, failed: Attempt) -> bool:
    """Whether it ran with a wrong value put right, and no value newly wrong."""
    return later.ran and any(
        review.wrong_values(option.arguments, later).keys()
        < review.wrong_values(option.arguments, failed).keys()
        for index, call in enumerate(review.expect.calls)
        if index in failed.serves or not failed.serves
        for option in call.options
        if option.name == later.name == failed.name
    )


def expected_call(review: Review, index: int) -> str:
    """With the values that tell it from the other expected calls to the same tool."""
    call = review.expect.calls[index]
    others = [one.arguments or {} for one in review.expect.calls if one.name == call.name]
    values = [
        f"{name} is {matchers.describe(value)}"
        for name, value in (call.arguments or {}).items()
        if any(other.get(name) != value for other in others)
    ]
    return shorten(f"{call.name} where {' and '.join(values)}", 160) if values else call.name
