"""One task's transcripts side by side, with what was expected and the reason for each verdict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bench.analysis.run_set import strategy_label
from bench.helpers.text import shorten, to_json
from bench.records import Delivery
from bench.reporting import wording
from bench.reporting.blocks import EpisodeText, Line, TaskTranscripts, TranscriptColumn
from bench.reporting.content.dialogue import dialogue
from bench.store.stored_run import Transcript

_LONGEST_CALL = 300
_LONGEST_LINE = 4000


def side_by_side(transcripts: Iterable[Transcript]) -> TaskTranscripts:
    """A column for each model, strategy and variant among one task's transcripts."""
    cells = defaultdict(list)
    for one in transcripts:
        cells[one.model, strategy_label(one.strategy, one.variant)].append(one)
    return in_columns(cells.items())


def in_columns(cells: Iterable[tuple[tuple[str, str], Sequence[Transcript]]]) -> TaskTranscripts:
    """Each of `cells` is a model's name and a strategy's, with its repeats of the task."""
    listed = list(cells)
    case = listed[0][1][0].case
    columns = [_column(*names, repeats) for names, repeats in listed]
    expected = wording.expectation(case)
    return TaskTranscripts(
        case.spec.id, case.suite, case.spec.tags, case.task.user, expected, columns
    )


def _column(model: str, strategy: str, repeats: Sequence[Transcript]) -> TranscriptColumn:
    replies = [step.reply for one in repeats for step in one.episode.steps if step.reply]
    replayed = ["replayed"] if any(reply.replayed for reply in replies) else []
    remarks = ", ".join([*Delivery.of(replies).remarks, *replayed])
    return TranscriptColumn(model, strategy, remarks, list(map(_episode, repeats)))


def _episode(transcript: Transcript) -> EpisodeText:
    episode, repeat = transcript.episode, transcript.repeat
    calls = [
        shorten(f"{call.name} {call.problem or to_json(call.arguments)}", _LONGEST_CALL)
        for step in episode.turns
        for call in step.calls
    ]
    lines = [Line(line.speaker, _cut(line.text)) for line in dialogue(episode)]
    verdicts = [
        (wording.METRIC_TITLES[metric], "yes" if verdict.value else "no", _cut(verdict.reason))
        for metric, verdict in transcript.verdicts.items()
        if metric != "success" and verdict.value is not None
    ]
    if (success := transcript.verdicts.get("success")) is None:
        return EpisodeText(repeat, "not scored", wording.cause(episode.ending), calls, lines, [])
    reason = _cut(success.reason)
    return EpisodeText(repeat, "pass" if success.value else "fail", reason, calls, lines, verdicts)


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_LINE:
        return text
    return f"{text[:_LONGEST_LINE]} … (cut here; bench show --raw has it all)"
