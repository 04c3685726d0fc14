"""A comparison as Markdown, for a pull request, and as an HTML fragment, for a notebook."""

import html
import re
from collections.abc import Iterable

from bench.analysis.gate.decision import Decision
from bench.helpers.text import printable
from bench.reporting.comparison import Block, Bullets, Diff, Grid, Heading, Paragraph, outline
from bench.reporting.markdown import escape

_DIFF_COLOURS = {"-": "rgba(248,81,73,.2)", "+": "rgba(46,160,67,.2)"}
# These classes tell MathJax 2, 3 and 4 to leave `$x$` alone.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def as_markdown(decision: Decision) -> str:
    return "\n\n".join(map(_markdown, outline(decision))) + "\n"


def as_html(decision: Decision) -> str:
    return f'<div class="{_NO_MATH}">{"".join(map(_html, outline(decision)))}</div>'


def _markdown(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {escape(text)}"
        case Paragraph(text):
            return escape(text)
        case Bullets(items):
            return "\n".join(f"- {escape(item)}" for item in items)
        case Diff(name, lines):
            body = printable("\n".join(lines))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
            return f"**{escape(name)}**\n\n{fence}diff\n{body}\n{fence}"
        case Grid(title, headers, rows):
            table = [_markdown_row(headers), "|---" * len(headers) + "|", *map(_markdown_row, rows)]
            return "\n".join([f"**{escape(title)}**", "", *table])


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(escape, cells))} |"


def _html(block: Block) -> str:
    match block:
        case Heading(text, level):
            return _element(f"h{level + 2}", text)
        case Paragraph(text):
            return _element("p", text)
        case Bullets(items):
            return f"<ul>{''.join(_element('li', item) for item in items)}</ul>"
        case Diff(name, lines):
            style = "font-family:monospace;white-space:pre-wrap;background:"
            shown = (_element("div", x, style + _DIFF_COLOURS.get(x[0], "none")) for x in lines)
            return f"<p>{_element('b', name)}</p>{''.join(shown)}"
        case Grid(title, headers, rows):
            head, body = _html_row("th", headers), "".join(_html_row("td", row) for row in rows)
            table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
            return f"<p>{_element('b', title)}</p>{table}"


def _html_row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_element(tag, cell, 'text-align:left') for cell in cells)}</tr>"


def _element(tag: str, text: str, style: str = "") -> str:
    # Not every notebook viewer honours the classes, but none finds math across elements.
    escaped = html.escape(printable(text)).replace("$", "<span>$</span>")
    attributes = f' style="{style}"' if style else ""
    return f"<{tag}{attributes}>{escaped}</{tag}>"
