"""`bench score`: score a stored run again, with no model."""

from typing import Annotated

from typer import Option

from bench.cli.browse import RunFolder, print_run
from bench.cli.console import tell
from bench.helpers.text import plural

SUITE_HELP = "A suite with corrected expectations. Repeatable. Default: the run's own files."


def score(
    folder: RunFolder, suite: Annotated[list[str] | None, Option(help=SUITE_HELP)] = None
) -> None:
    """Score a run's stored replies again, with no model call, and print its table."""
    from bench.runs.rescoring import rescore
    from bench.store.columns import METRICS
    from bench.store.stored_run import StoredRun

    run, verdicts = StoredRun(folder), [*METRICS, "failure"]
    before = run.overview[verdicts]
    rescore(run.path, suite or ())
    run = StoredRun(run.path)
    changed = len(before.compare(run.overview[verdicts]))
    print_run(run)
    tell(f"Scored again: the verdicts of {plural(changed, 'episode')} changed.")
