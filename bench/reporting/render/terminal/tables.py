"""A table within the terminal's width."""

import itertools
from collections.abc import Iterator, Sequence

from rich.text import Text

from bench.reporting.blocks import (
    Entry,
    FactList,
    Table,
)
from bench.reporting.render.terminal.text import TONES, Part, one_line, plain, table

_NAME_WIDTHS = (13, 30)  # of a table's first column: in a list of notes at least, and at most


def prose(block: Table) -> Part:
    laid_out = table(*([header.text for header in block.headers] or ["", ""]))
    laid_out.columns[0].min_width = None if block.headers else _NAME_WIDTHS[0]
    laid_out.columns[0].max_width = _NAME_WIDTHS[1]
    for row in block.rows:
        laid_out.add_row(*map(_on_one_line, row))
    return laid_out


def facts(block: FactList) -> Part:
    laid_out = table("", "")
    laid_out.columns[0].min_width, laid_out.columns[0].max_width = _NAME_WIDTHS
    for fact in block.facts:
        label = one_line(f"  {fact.label}" if fact.is_part else fact.label, "dim")
        laid_out.add_row(label, Text(", ").join(map(_on_one_line, fact.entries)))
    return laid_out


def figures(block: Table, width: int) -> Iterator[Part]:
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
        if position:
            yield Text()
        yield laid_out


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
    said = [one_line(text, TONES[entry.tone] or style) for text, style in parts if text]
    return Text(" ").join(said)


def _on_two_lines(entry: Entry) -> Text:
    first = one_line(
        f"{entry.text:<4} {entry.count}" if entry.count else entry.text, TONES[entry.tone]
    )
    second = f"{entry.detail} {entry.mark}".strip()
    return Text("\n").join([first, one_line(second, "dim")]) if second else first


def _two_words_high(header: Entry) -> Text:
    if header.detail:
        return _on_two_lines(header)
    return plain("\n".join(one_line(header.text).plain.rsplit(" ", 1)))
