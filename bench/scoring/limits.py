"""A dial is turned up to find where a model fails, so a limit that it meets first is no failure."""

import json

from bench.errors import UnsupportedError
from bench.formats.wire import compact
from bench.scoring.attempts import Review
from bench.strategies.reasoning import without_reasoning
from bench.suites.dials import setting_of
from bench.suites.turns import rounds

_WORDS_BESIDE_CALLS = 300  # characters, for a thought or an answer


def refuse_if_limited(review: Review) -> None:
    """Raises `UnsupportedError` if the cap on tokens or turns accounts for the episode's ending."""
    episode = review.episode
    if episode.ending not in ("truncated", "turn_limit") or not setting_of(review.case.spec.tags):
        return
    if episode.ending == "truncated" and not _ran_on(review):
        raise UnsupportedError(
            "a reply met the token limit before it was done. Raise --max-tokens."
        )
    if episode.ending == "turn_limit" and len(episode.turns) <= rounds(review.expect):
        raise UnsupportedError("the task needs more turns than it had. Raise --max-turns.")


def _ran_on(review: Review) -> bool:
    """Whether the cut reply was twice as long as a roomy spelling of all the right calls.

    They are also compared without white space, since indenting makes deep calls far roomier.
    """
    reply, calls = (
        review.episode.steps[-1].reply,
        [*review.case.spec.solution, *review.expect.calls],
    )
    if reply is None:
        return False
    needed = json.dumps(
        [call.model_dump(include={"name", "arguments"}) for call in calls], indent=2
    )
    functions = [call.get("function") for call in reply.tool_calls]
    written = without_reasoning(reply.content) + compact(functions)
    return any(
        size(written) > 2 * size(needed) + _WORDS_BESIDE_CALLS for size in (len, _visible_length)
    )


def _visible_length(text: str) -> int:
    return len("".join(text.split()))
