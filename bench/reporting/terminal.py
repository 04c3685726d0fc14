"""Moved to `render.terminal`."""

from bench.reporting.render.terminal import plain, show, table

__all__ = ["plain", "show", "table"]
