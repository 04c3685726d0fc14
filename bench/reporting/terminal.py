"""Moved to `render.terminal` and `content.run_summary`."""

import pandas as pd
from rich.console import Console

from bench.reporting.content.run_summary import estimate_table
from bench.reporting.render.terminal import plain, show, table, write

__all__ = ["plain", "show", "show_estimate", "table"]


def show_estimate(console: Console, estimate: pd.DataFrame) -> None:
    write([estimate_table(estimate)], console)
