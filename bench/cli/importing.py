"""`bench import`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bench.cli.browse import print_run
from bench.cli.console import suggest_commands, tell
from bench.errors import InputError, suggest
from bench.helpers.text import plural, printable

_RECORDED_STRATEGIES = ("native", "code")
_FOR_EACH = "Give one, or one for each --results."


def bfcl(
    data: Annotated[Path, Argument(metavar="DATA", help="BFCL's data folder.")],
    out: Annotated[Path, Option(help="The suite's folder, or with --results the run's.")],
    results: Annotated[
        list[Path] | None, Option(help="A model's recorded replies, to score. Repeatable.")
    ] = None,
    strategy: Annotated[
        list[str] | None,
        Option(help=f"native, or code for prompted replies. {_FOR_EACH} Default: by their shape."),
    ] = None,
    model: Annotated[
        list[str] | None, Option(help=f"The model's name. {_FOR_EACH} Default: the folder's.")
    ] = None,
) -> None:
    """Make a suite of the Berkeley Function Calling Leaderboard, or score replies it recorded."""
    from bench.helpers.locations import user_path
    from bench.importing.bfcl.questions import read_suite
    from bench.importing.bfcl.recorded import read_results
    from bench.importing.bfcl.storing import write_run, write_suite

    data, out = user_path(data), user_path(out)
    folders = list(map(user_path, results or ()))
    for name in strategy or ():
        if name not in _RECORDED_STRATEGIES:
            raise InputError(
                f'BFCL records no "{name}" replies. {suggest(name, _RECORDED_STRATEGIES)}'
            )
    models = _for_each(model, "--model", len(folders))
    strategies = _for_each(strategy, "--strategy", len(folders))
    if folders:
        recordings = list(map(read_results, folders, models, strategies))
        write_run(read_suite(data), recordings, out)
        raise typer.Exit(_show(out))
    suite = read_suite(data)
    write_suite(suite, out)
    categories = ", ".join(dict.fromkeys(task.tags[0] for task in suite.tasks))
    print(printable(f"Wrote {plural(len(suite.tasks), 'task')} to {out}: {categories}."))
    sample = ["run", "--suite", str(out), "--limit", "60", "--model", "openai/gpt-5.4-mini"]
    suggest_commands({"A sample of them on your own model:": sample})


def _for_each(values: list[str] | None, option: str, count: int) -> list[str | None]:
    if not values:
        return [None] * count
    if not count:
        raise InputError(f"{option} describes recorded replies. Name their folder in --results.")
    if len(values) not in (1, count):
        raise InputError(f"{option} is given {len(values)} times. {_FOR_EACH}")
    return [*values * (count // len(values))]


def _show(folder: Path) -> int:
    """Print the run, and give the exit code."""
    from bench.store.stored_run import StoredRun

    run = StoredRun(folder)
    print_run(run)
    if lost := int((run.episodes["status"] == "infra_error").sum()):
        tell(f"The run is incomplete: the results hold no reply for {plural(lost, 'case')}.")
    return 3 if lost else 0
