"""Scoring: a pure function of a task and a transcript. docs/scoring.md gives the rules."""

from dataclasses import dataclass

from bench.records import Episode, Format
from bench.scoring import metrics
from bench.scoring.attempts import Review
from bench.scoring.metrics import Verdict
from bench.scoring.outcome import Failure, first_failure
from bench.scoring.recovery import Recovery, recovered, recoveries
from bench.suites.case import Case

VERSION = 1

_WORST_FIRST: tuple[Format, ...] = ("malformed", "repaired", "strict")


@dataclass(frozen=True, slots=True)
class Scores:
    verdicts: dict[str, Verdict]
    failure: Failure | None
    format: Format
    recoveries: list[Recovery]
    hallucination_kind: str | None
    tool_chosen: str | None


def score(case: Case, episode: Episode) -> Scores:
    review = Review(case, episode)
    failure = first_failure(review)
    errors = recoveries(review)
    verdicts = {
        "success": Verdict(failure is None, failure.reason if failure else "did what was asked"),
        "tool_selection": metrics.tool_selection(review),
        "arguments_valid": metrics.arguments_valid(review),
        "arguments_correct": metrics.arguments_correct(review),
        "hallucinated": metrics.hallucinated(review),
        "recovered": recovered(errors),
    }
    formats = {step.format for step in episode.turns}
    worst = next((name for name in _WORST_FIRST if name in formats), _WORST_FIRST[-1])
    chosen = next((attempt.name for attempt in review.attempts if attempt.name), None)
    return Scores(verdicts, failure, worst, errors, metrics.hallucination_kind(review), chosen)
