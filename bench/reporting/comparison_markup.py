"""Moved to `comparison`."""

from bench.reporting.comparison import as_html, as_markdown

__all__ = ["as_html", "as_markdown"]
