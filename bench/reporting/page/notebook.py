"""Runs and transcripts as a notebook shows them: HTML with no script."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rich.console import Console

from bench.analysis.run_set import RunSet, strategy_label
from bench.reporting import outline
from bench.reporting.page.templates import asset, render
from bench.reporting.page.transcripts import side_by_side
from bench.reporting.sections.rates import rates
from bench.reporting.terminal import show_transcripts
from bench.store.stored_run import StoredRun, Transcript


def run_html(run: StoredRun) -> str:
    run_set = RunSet([run])
    opening, style = outline.opening(run_set), asset("content.css")
    return str(
        render("notebook.html", style=style, opening=opening, rates=rates(run_set), tasks=())
    )


class SideBySide:
    """A task's transcripts, as HTML in a notebook and as text anywhere else."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self._by_suite: dict[str, list[Transcript]] = defaultdict(list)  # two may share an id
        for transcript in transcripts:
            self._by_suite[transcript.case.suite].append(transcript)

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=100, color_system=None, force_jupyter=False)
        for transcripts in self._by_suite.values():
            show_transcripts(console, transcripts)
        return text.getvalue() or "No episode fits."

    def _repr_html_(self) -> str | None:
        tasks = [side_by_side(_by_cell(transcripts)) for transcripts in self._by_suite.values()]
        if not tasks:
            return None
        return str(render("notebook.html", style=asset("content.css"), opening=None, tasks=tasks))


def _by_cell(transcripts: list[Transcript]) -> list[list[Transcript]]:
    cells = defaultdict(list)
    for one in transcripts:
        label = strategy_label(one.strategy, one.variant)
        cells[one.model, label].append(replace(one, strategy=label))
    return list(cells.values())
