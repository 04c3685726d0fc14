"""`bench report`: write runs as an HTML page or as Markdown."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench.errors import InputError
from bench.helpers.files import writing
from bench.helpers.text import printable

_HTML = (".html", ".htm")
_MARKDOWN = (".md", ".markdown")


def report(
    folders: Annotated[
        list[Path], Argument(metavar="RUN...", help="Runs' folders, such as runs/latest.")
    ],
    out: Annotated[Path, Option(help="FILE.html or FILE.md.")] = Path("report.html"),
) -> None:
    """Write one self-contained page, or Markdown: which strategy to use, and why others fail."""
    ending = out.suffix.lower()
    if ending not in (*_HTML, *_MARKDOWN):
        raise InputError(f"cannot tell the format of {out}. End its name with .html or .md.")

    from bench.analysis.run_set import RunSet
    from bench.helpers.gc_tuning import collector_paused
    from bench.reporting.documents import as_markdown, as_page
    from bench.store.stored_run import StoredRun

    run_set = RunSet([StoredRun(folder) for folder in folders])
    if run_set.episodes.empty:
        raise InputError(f"{folders[0]} holds no episode yet. Repeat its command to resume it.")
    with collector_paused():
        text = as_page(run_set) if ending in _HTML else as_markdown(run_set)
    with writing(out) as file:
        file.write(text.encode())
    print(printable(f"Wrote {out}"))
