"""One task's transcripts side by side, with what was expected and the reason for each verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bench.analysis.run_set import remarks_of, strategy_label
from bench.helpers.text import shorten, to_json
from bench.records import Delivery
from bench.reporting import wording
from bench.reporting.blocks import EpisodeText, Line, TaskTranscripts, TranscriptColumn
from bench.reporting.content.dialogue import dialogue
from bench.store.stored_run import Transcript

_LONGEST_CALL = 300
_LONGEST_LINE = 4000
_ANSWERS = {True: "yes", False: "no", None: "no verdict"}


def side_by_side(
    transcripts: Iterable[Transcript], model_names: Mapping[str, str] | None = None
) -> TaskTranscripts:
    """A column for each model, strategy and variant among one task's transcripts."""
    cells = defaultdict(list)
    for one in transcripts:
        model = model_names[one.model] if model_names else one.model
        cells[model, strategy_label(one.strategy, one.variant)].append(one)
    case = next(iter(cells.values()))[0].case
    columns = [_column(*names, repeats, case.task.user) for names, repeats in cells.items()]
    expected = wording.expectation(case)
    return TaskTranscripts(
        case.spec.id, case.suite, case.spec.tags, case.task.user, expected, columns
    )


def _column(model: str, label: str, repeats: Sequence[Transcript], user: str) -> TranscriptColumn:
    replies = [step.reply for one in repeats for step in one.episode.steps if step.reply]
    replayed = ["replayed"] if any(reply.replayed for reply in replies) else []
    remarks = ", ".join([*remarks_of(repeats[0].strategy, Delivery.of(replies)), *replayed])
    return TranscriptColumn(model, label, remarks, [_episode(one, user) for one in repeats])


def _episode(transcript: Transcript, user: str) -> EpisodeText:
    """`user` is the message shown above all columns. An episode that got another says so."""
    episode, repeat = transcript.episode, transcript.repeat
    calls = [
        shorten(f"{call.name} {call.problem or to_json(call.arguments)}", _LONGEST_CALL)
        for step in episode.turns
        for call in step.calls
    ]
    speaker = "simulated user" if transcript.case.spec.simulated_user else "user"
    lines = [Line(line.speaker, _cut(line.text)) for line in dialogue(episode, speaker)]
    if transcript.case.task.user != user:
        lines.insert(0, Line("user", _cut(transcript.case.task.user)))
    verdicts = [
        (wording.METRIC_TITLES[metric], _ANSWERS[verdict.value], _cut(verdict.reason))
        for metric, verdict in transcript.verdicts.items()
        if metric == "grounded" or (metric != "success" and verdict.value is not None)
    ]
    if (success := transcript.verdicts.get("success")) is None:
        return EpisodeText(repeat, "not scored", wording.cause(episode.ending), calls, lines, [])
    reason = _cut(success.reason)
    return EpisodeText(repeat, "pass" if success.value else "fail", reason, calls, lines, verdicts)


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_LINE:
        return text
    return f"{text[:_LONGEST_LINE]} … (cut here; bench show --raw has it all)"
