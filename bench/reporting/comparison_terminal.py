"""A comparison in the terminal."""

import io

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench.analysis.gate.decision import Decision
from bench.reporting.comparison import Block, Bullets, Diff, Grid, Heading, Paragraph, outline
from bench.reporting.terminal import plain, show, table

_VERDICT_STYLES = {
    "ok": "bold green",
    "inconclusive": "bold yellow",
    "incomplete": "bold yellow",
    "regressed": "bold red",
}
_STYLES = {"-": "red", "+": "green", "regressed": "bold red", "improved": "green"}
_WIDEST_FIRST_COLUMN = 30


def show_comparison(console: Console, decision: Decision) -> None:
    for block in outline(decision):
        if isinstance(block, Heading) and block.level == 1:
            show(console, _line(block.text, _VERDICT_STYLES[decision.verdict]))
            continue
        if not isinstance(block, Bullets):
            console.print()
        for part in _lay_out(block):
            show(console, part)


def as_text(decision: Decision) -> str:
    buffer = io.StringIO()
    console = Console(file=buffer, width=80, color_system=None, force_jupyter=False)
    show_comparison(console, decision)
    return buffer.getvalue()


def _lay_out(block: Block) -> list[Table | Text]:
    match block:
        case Heading(text):
            return [_line(text, "bold underline")]
        case Paragraph(text):
            return [_line(text)]
        case Bullets(items):
            return [_hanging([(plain("*"), _line(item)) for item in items])]
        case Diff(name, lines):
            styled = ((line, _STYLES.get(line[0], "dim")) for line in lines)
            rows = [(plain(line[0], style), plain(line[2:], style)) for line, style in styled]
            return [_line(name, "bold"), _hanging(rows)]
        case Grid(title, headers, cells):
            grid = table(*headers)
            grid.columns[0].max_width = _WIDEST_FIRST_COLUMN
            for row in cells:
                grid.add_row(*(_line(cell, _STYLES.get(row[-1], "")) for cell in row))
            return [_line(title, "bold"), grid]


def _hanging(rows: list[tuple[Text, Text]]) -> Table:
    laid_out = table("", "")
    laid_out.columns[0].width = 1
    for row in rows:
        laid_out.add_row(*row)
    return laid_out


def _line(text: str, style: str = "") -> Text:
    """A line break in a name must not be able to pass for a line of ours."""
    return plain(text.replace("\n", " "), style)
