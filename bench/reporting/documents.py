"""The report as a file: one HTML page that loads nothing from anywhere, or Markdown."""

from bench.analysis.run_set import RunSet
from bench.reporting.content import report
from bench.reporting.content.task_grid import task_grid
from bench.reporting.render import html, markdown


def as_page(run_set: RunSet) -> str:
    grid = task_grid(run_set)
    return html.page(report.title(run_set), report.sections(run_set), grid.data, grid.transcripts)


def as_markdown(run_set: RunSet) -> str:
    # Without their plots, the intervals would only repeat the rates.
    sections = [section for section in report.sections(run_set) if section.anchor != "intervals"]
    return markdown.write([report.title(run_set), *sections])
