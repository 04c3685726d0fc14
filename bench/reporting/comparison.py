"""A comparison of two runs, written for each medium."""

from bench.analysis.gate.decision import Decision
from bench.reporting.content.comparison import comparison
from bench.reporting.render import html, markdown, terminal


def as_text(decision: Decision) -> str:
    return terminal.as_text(comparison(decision))


def as_markdown(decision: Decision) -> str:
    """For a pull request, where a first-level heading would be too large."""
    return markdown.write(comparison(decision), level=2)


def as_html(decision: Decision) -> str:
    return html.fragment(comparison(decision))
