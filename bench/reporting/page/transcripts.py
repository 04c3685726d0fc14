"""One task's transcripts side by side, with what was expected and the reason for each verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bench.helpers.text import shorten, to_json
from bench.reporting import wording
from bench.reporting.dialogue import LONGEST_LINE, dialogue
from bench.reporting.page.templates import render
from bench.store.stored_run import Transcript

_LONGEST_CALL = 300


@dataclass(frozen=True, slots=True)
class _Attempt:
    repeat: int
    outcome: str  # pass, fail or unscored
    reason: str
    calls: list[str]
    lines: list[tuple[str, str]]
    verdicts: list[tuple[str, str, str]]


@dataclass(frozen=True, slots=True)
class _Column:
    model: str
    strategy: str
    remarks: str
    attempts: list[_Attempt]

    @property
    def opened(self) -> _Attempt:
        """Of several repeats, a failure is the one worth reading."""
        return next((one for one in self.attempts if one.outcome == "fail"), self.attempts[0])


def side_by_side(cells: Sequence[Sequence[Transcript]]) -> Markup:
    """A column for each of `cells`, which holds one model's repeats under one strategy."""
    case = cells[0][0].case
    columns = list(map(_column, cells))
    return render(
        "transcripts.html", case=case, expected=wording.expectation(case), columns=columns
    )


def _column(repeats: Sequence[Transcript]) -> _Column:
    replies = (step.reply for t in repeats for step in t.episode.steps if step.reply)
    remarks = dict.fromkeys(remark for reply in replies for remark in reply.convention)
    first = repeats[0]
    return _Column(first.model, first.strategy, ", ".join(remarks), list(map(_attempt, repeats)))


def _attempt(transcript: Transcript) -> _Attempt:
    episode = transcript.episode
    calls = [
        shorten(f"{call.name} {call.problem or to_json(call.arguments)}", _LONGEST_CALL)
        for step in episode.turns
        for call in step.calls
    ]
    lines: list[tuple[str, str]] = [(line.speaker, _cut(line.text)) for line in dialogue(episode)]
    verdicts = [
        (wording.METRIC_TITLES[metric], "yes" if verdict.value else "no", _cut(verdict.reason))
        for metric, verdict in transcript.verdicts.items()
        if metric != "success" and verdict.value is not None
    ]
    if success := transcript.verdicts.get("success"):
        outcome, reason = "pass" if success.value else "fail", _cut(success.reason)
    else:
        outcome, reason = "unscored", wording.cause(episode.ending)
    return _Attempt(transcript.repeat, outcome, reason, calls, lines, verdicts)


def _cut(text: str) -> str:
    if len(text) <= LONGEST_LINE:
        return text
    return f"{text[:LONGEST_LINE]} … (cut here; bench show --raw has it all)"
