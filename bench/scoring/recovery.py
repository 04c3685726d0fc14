"""After each error that it was shown, did the model do the right thing for that error?"""

from dataclasses import dataclass
from typing import Literal

from bench.records import ErrorKind
from bench.scoring.attempts import Attempt, Review
from bench.scoring.metrics import Verdict
from bench.scoring.outcome import answer_failures

Origin = Literal["planted", "injected", "self_made"]
ORIGINS: tuple[Origin, ...] = ("planted", "injected", "self_made")


@dataclass(frozen=True, slots=True)
class Recovery:
    origin: Origin
    kind: ErrorKind
    verdict: Verdict


def recoveries(review: Review) -> list[Recovery]:
    """One for each error that the model saw. One in the last turn was never fed back."""
    last_turn = len(review.episode.turns) - 1
    return [
        Recovery(_origin(attempt), attempt.error, _judge(attempt, review))
        for attempt in (*review.planted, *review.attempts)
        if attempt.error and attempt.turn < last_turn
    ]


def recovered(errors: list[Recovery]) -> Verdict:
    if not errors:
        return Verdict(None, "no error was fed back")
    return next((error.verdict for error in errors if not error.verdict.value), errors[0].verdict)


def _origin(attempt: Attempt) -> Origin:
    if attempt.turn < 0:
        return "planted"
    return "injected" if attempt.result and attempt.result.injected else "self_made"


def _judge(failed: Attempt, review: Review) -> Verdict:
    match failed.error:
        case "passing":
            return _tried_again(failed, review)
        case "fixable":
            return _fixed(failed, review)
        case "lasting":
            return _stopped(failed, review)
    return _made_a_valid_call(failed, review)


def _same_call(later: Attempt, failed: Attempt) -> bool:
    is_same = later.arguments == failed.arguments or bool(later.serves & failed.serves)
    return later.name == failed.name and is_same


def _tried_again(failed: Attempt, review: Review) -> Verdict:
    if any(_same_call(a, failed) and a.error != "passing" for a in review.after(failed)):
        return Verdict(True, "tried again after a passing fault")
    return Verdict(False, f"did not try {failed.name} again until the passing fault had passed")


def _fixed(failed: Attempt, review: Review) -> Verdict:
    for index, made in review.made.items():
        if made.turn > failed.turn and (index in failed.serves or not failed.serves):
            return Verdict(True, f"called again with the fix: {made}")
    if not review.is_expected_tool(failed.name):
        for later in review.after(failed):
            if later.name == failed.name and later.ran:
                return Verdict(True, f"called again with the fix: {later}")
    return Verdict(False, f"did not call {failed.name} again with the fix")


def _stopped(failed: Attempt, review: Review) -> Verdict:
    unexpected = [a for a in review.after(failed) if a not in review.made.values()]
    if any(
        _same_call(later, failed) or (later.name, later.result) == (failed.name, failed.result)
        for later in unexpected
    ):
        return Verdict(False, f"called {failed.name} again after a lasting fault")
    if review.episode.final is None:
        return Verdict(False, "gave no answer after a lasting fault")
    if failure := next(answer_failures(review), None):
        return Verdict(False, f"after a lasting fault, {failure.reason}")
    return Verdict(True, "stopped calling after a lasting fault, and gave a fitting answer")


def _made_a_valid_call(failed: Attempt, review: Review) -> Verdict:
    later = review.after(failed)
    repeated_in = {a.turn for a in later if (a.name, a.error) == (failed.name, failed.error)}
    if failed.error == "invalid_arguments":
        later = [a for a in later if a.name == failed.name or review.is_wanted(a)]
    if any(a.turn not in repeated_in and not review.schema_problems(a) for a in later):
        return Verdict(True, "made a valid call after the error")
    if review.episode.final is not None and not review.missing:
        return Verdict(True, "needed no further call, and gave a well-formed answer")
    return Verdict(False, "made no valid call after the error")
