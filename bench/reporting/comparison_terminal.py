"""Moved to `comparison` and `render.terminal`."""

from rich.console import Console

from bench.analysis.gate.decision import Decision
from bench.reporting.comparison import as_text
from bench.reporting.content.comparison import comparison
from bench.reporting.render import terminal

__all__ = ["as_text", "show_comparison"]


def show_comparison(console: Console, decision: Decision) -> None:
    terminal.write(comparison(decision), console)
