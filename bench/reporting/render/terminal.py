"""Blocks in the terminal: 80 columns, plain when piped, and other people's text kept as text."""

import io
import itertools
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.text import Text

from bench.helpers.text import printable, shorten
from bench.reporting.blocks import (
    Block,
    Bullets,
    Card,
    Diff,
    Entry,
    EpisodeText,
    IntervalPlot,
    Paragraph,
    Section,
    Table,
    TaskTranscripts,
    Title,
    TranscriptColumn,
)

_RULES = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
_NARROWEST_TRANSCRIPT = 38
_NAME_WIDTHS = (13, 30)  # of a table's first column: in a list of notes at least, and at most
_TONES = {
    "": "",
    "strong": "bold",
    "muted": "dim",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
}
_SIGNS = {"-": "red", "+": "green"}
_SPEAKERS = {
    "planted": "magenta",
    "note": "yellow",
    "error": "red",
    "result": "cyan",
    "user": "bold",
}
_OUTCOMES = {"pass": "bold green", "fail": "bold red", "not scored": "yellow"}

_Part = rich_table.Table | Text


def write(blocks: Iterable[Block], console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    for part in _spaced(blocks, console.width):
        show(console, part)


def as_text(blocks: Iterable[Block], width: int = 80) -> str:
    text = io.StringIO()
    write(blocks, Console(file=text, width=width, color_system=None, force_jupyter=False))
    return text.getvalue()


def plain(text: object, style: str = "") -> Text:
    """Text that neither rich nor the terminal will interpret."""
    return Text(printable(str(text)), style=style)


def table(*headers: str) -> rich_table.Table:
    made = rich_table.Table(
        box=_RULES, show_edge=False, pad_edge=False, padding=0, show_header=any(headers)
    )
    for header in headers:
        made.add_column(plain(header), overflow="fold", vertical="top")
    return made


def show(console: Console, laid_out: _Part) -> None:
    """Print without the padding that rich leaves at the ends of lines."""
    for segments in console.render_lines(laid_out, pad=False):
        line = Text.assemble(*((part.text, part.style or "") for part in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def _spaced(blocks: Iterable[Block], width: int) -> Iterator[_Part]:
    """A blank line comes before each block, except a list and a sentence that follows its like."""
    before: Block | None = None
    for block in blocks:
        if not (parts := list(_lay_out(block, width))):
            continue
        runs_on = (
            isinstance(block, Paragraph) and isinstance(before, Paragraph) and not block.tone
        ) or isinstance(block, Bullets)
        if before is not None and not runs_on:
            yield Text()
        yield from parts
        before = block


def _lay_out(block: Block, width: int) -> Iterator[_Part]:
    match block:
        case Title(text, subtitle, tone):
            yield _line(text, f"bold {_TONES[tone]}")
            yield from [_line(subtitle)] if subtitle else []
        case Section(_, title, lead, blocks, notes):
            yield _line(title, "bold underline")
            inner = [*([Paragraph(lead)] if lead else []), *blocks]
            yield from [] if inner and isinstance(inner[0], Bullets) else [Text()] * bool(inner)
            yield from _spaced([*inner, *([Bullets(notes)] if notes else [])], width)
        case Paragraph(text, tone):
            yield _line(text, _TONES[tone])
        case Bullets(items):
            yield _hanging([(plain("*"), _line(item)) for item in items])
        case Card(title, answer, details, tone):
            yield from [_line(title, "bold")] if title else []
            yield from [_line(answer, _TONES[tone]), *map(_line, details)]
        case Diff(title, lines):
            styled = ((line, _SIGNS.get(line[0], "dim")) for line in lines)
            yield _line(title, "bold")
            yield _hanging(
                [(plain(line[0], style), plain(line[2:], style)) for line, style in styled]
            )
        case Table(title, _, rows) if rows:
            yield from [_line(title, "bold")] if title else []
            yield from [_prose(block)] if block.is_prose else _figures(block, width)
        case IntervalPlot():
            yield from _lay_out(block.as_table(), width)
        case TaskTranscripts():
            yield from _transcripts(block, width)


def _prose(block: Table) -> _Part:
    laid_out = table(*([header.text for header in block.headers] or ["", ""]))
    laid_out.columns[0].min_width = None if block.headers else _NAME_WIDTHS[0]
    laid_out.columns[0].max_width = _NAME_WIDTHS[1]
    for row in block.rows:
        laid_out.add_row(*map(_on_one_line, row))
    return laid_out


def _figures(block: Table, width: int) -> Iterator[_Part]:
    """A figure is never broken: it takes two lines if need be, and then the table is split."""
    headers = list(map(_on_one_line, block.headers))
    cells = [list(map(_on_one_line, row)) for row in block.rows]
    if sum(_widths([headers, *cells])) + len(headers) > width + 1:
        cells = [list(map(_on_two_lines, row)) for row in block.rows]
        headers = [_two_words_high(header) for header in block.headers]
    widths = _widths([headers, *cells])
    spare = int(sum(widths) + 2 * len(widths) <= width + 1)
    for position, group in enumerate(_groups(widths, width)):
        laid_out = table(*(headers[index].plain for index in group))
        for column, index in zip(laid_out.columns, group, strict=True):
            column.width = widths[index] + spare
        for row in cells:
            laid_out.add_row(*(row[index] for index in group if index < len(row)))
        yield from [Text(), laid_out] if position else [laid_out]


def _widths(rows: Sequence[Sequence[Text]]) -> list[int]:
    first, *others = (
        max(line.cell_len for cell in column for line in cell.split(allow_blank=True))
        for column in itertools.zip_longest(*rows, fillvalue=Text())
    )
    return [min(first, _NAME_WIDTHS[1]), *others]


def _groups(widths: list[int], width: int) -> Iterator[list[int]]:
    """The columns in as few tables as fit. Each starts with the first column."""
    group = [0]
    for index in range(1, len(widths)):
        if group[1:] and sum(widths[one] + 1 for one in group) + widths[index] > width:
            yield group
            group = [0]
        group.append(index)
    yield group


def _on_one_line(entry: Entry) -> Text:
    parts = [(entry.text, ""), (entry.small_print, "dim"), (entry.mark, "bold")]
    said = [_line(text, _TONES[entry.tone] or style) for text, style in parts if text]
    return Text(" ").join(said)


def _on_two_lines(entry: Entry) -> Text:
    first = _line(
        f"{entry.text:<4} {entry.count}" if entry.count else entry.text, _TONES[entry.tone]
    )
    second = f"{entry.detail} {entry.mark}".strip()
    return Text("\n").join([first, _line(second, "dim")]) if second else first


def _two_words_high(header: Entry) -> Text:
    if header.detail:
        return _on_two_lines(header)
    return plain("\n".join(_line(header.text).plain.rsplit(" ", 1)))


def _transcripts(block: TaskTranscripts, width: int) -> Iterator[_Part]:
    """Side by side, as far as the width allows."""
    yield _line(f"{block.suite}: {block.task}  {' '.join(block.tags)}", "bold")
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


def _hanging(rows: list[tuple[Text, Text]]) -> _Part:
    laid_out = table("", "")
    laid_out.columns[0].width = 1
    for row in rows:
        laid_out.add_row(*row)
    return laid_out


def _line(text: str, style: str = "") -> Text:
    """A line break in a name must not be able to pass for a line of ours."""
    return plain(text.replace("\n", " "), style)
