"""Say how a call differs from the expected one that it comes closest to."""

from collections.abc import Iterable

from bench.helpers.text import shorten
from bench.scoring.attempts import Attempt, Review
from bench.suites import matchers


def difference(review: Review, indexes: Iterable[int], attempt: Attempt) -> str:
    """From the closest of these expected calls. A `first_try` is right until it gets its error."""
    tool = review.case.task.tool(attempt.name or "")
    if tool is None or attempt.arguments is None:
        return f"{attempt.name}: the arguments cannot be read"
    calls = [review.expect.calls[index] for index in indexes]
    options = [one.arguments for call in calls for one in call.options if one.name == tool.name]
    if not attempt.retry:
        options += [call.first_try for call in calls if call.first_try and call.name == tool.name]
    found = [wrong for option in options if (wrong := review.wrong_values(option, attempt))]
    if not found:
        return f"{attempt} is not the call that was needed then"
    name, wanted = next(iter(min(found, key=len).items()))
    if name not in attempt.arguments:
        return f"{tool.name}: {name} is left out, and should be {matchers.describe(wanted)}"
    given = shorten(matchers.describe(attempt.arguments[name], literal=True), 60)
    return f"{tool.name}: {name} should be {matchers.describe(wanted)}, not {given}"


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
