"""Moved to `export.comparison`."""

from bench.reporting.export.comparison import *  # noqa: F403
