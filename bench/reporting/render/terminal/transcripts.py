"""A task's transcripts in columns."""

import itertools
from collections.abc import Iterator

from rich.text import Text

from bench.helpers.text import shorten
from bench.reporting.blocks import (
    EpisodeText,
    TaskTranscripts,
    TranscriptColumn,
)
from bench.reporting.render.terminal.text import Part, one_line, plain, table

_NARROWEST_TRANSCRIPT = 38
_SPEAKERS = {
    "planted": "magenta",
    "note": "yellow",
    "error": "red",
    "result": "cyan",
    "user": "bold",
    "simulated user": "bold",
    "output": "cyan",
}
_OUTCOMES = {"pass": "bold green", "fail": "bold red", "not scored": "yellow"}


def transcripts(block: TaskTranscripts, width: int) -> Iterator[Part]:
    """Side by side, as far as the width allows."""
    yield one_line(f"{block.suite}: {block.task}  {' '.join(block.tags)}", "bold")
    opening = table("", "")
    opening.add_row("user: ", plain(block.user))
    opening.add_row("expected: ", plain("\n".join(shorten(line, 200) for line in block.expected)))
    yield opening
    episodes = [(column, episode) for column in block.columns for episode in column.episodes]
    across = max(1, min(len(episodes), width // _NARROWEST_TRANSCRIPT))
    for start in range(0, len(episodes), across):
        group = episodes[start : start + across]
        columns = table(*itertools.starmap(_heading, group))
        columns.padding = (0, 1, 0, 0)
        for column in columns.columns:
            column.width = width // across - 2
        columns.add_row(*(_dialogue(episode) for _, episode in group))
        columns.add_row(*(_verdicts(episode) for _, episode in group))
        yield from (Text(), columns)


def _heading(column: TranscriptColumn, episode: EpisodeText) -> str:
    repeat = f", repeat {episode.repeat}" if episode.repeat else ""
    return f"{column.model}{repeat}\n{', '.join(filter(None, [column.strategy, column.remarks]))}"


def _dialogue(episode: EpisodeText) -> Text:
    return Text("\n").join(
        plain(f"{line.speaker}: ", "dim") + plain(line.text, _SPEAKERS.get(line.speaker, ""))
        for line in episode.lines
    )


def _verdicts(episode: EpisodeText) -> Text:
    outcome = plain(f"\n{episode.outcome.upper()}: {episode.reason}", _OUTCOMES[episode.outcome])
    others = (plain(f"{metric}: {value}, {why}") for metric, value, why in episode.verdicts)
    return Text("\n").join([outcome, *others])
