"""Runs and transcripts as a notebook shows them."""

from collections import defaultdict
from collections.abc import Sequence

from bench.analysis.model_names import model_names
from bench.analysis.run_set import RunSet
from bench.reporting.content import report
from bench.reporting.content.transcripts import side_by_side
from bench.reporting.render import html, terminal
from bench.store.stored_run import StoredRun, Transcript


def run_html(run: StoredRun) -> str:
    run_set = RunSet([run])
    return html.fragment([report.title(run_set), *report.summary(run_set)])


class SideBySide:
    """A task's transcripts, as HTML in a notebook and as text anywhere else."""

    def __init__(self, run: StoredRun, transcripts: Sequence[Transcript]) -> None:
        by_suite = defaultdict(list)  # two suites may share an id
        for transcript in transcripts:
            by_suite[transcript.case.suite].append(transcript)
        (names,) = model_names([run.info])
        self._tasks = [side_by_side(task, names) for task in by_suite.values()]

    def __repr__(self) -> str:
        return terminal.as_text(self._tasks, width=100) or "No episode fits."

    def _repr_html_(self) -> str | None:
        return html.fragment(self._tasks) if self._tasks else None
