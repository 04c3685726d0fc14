"""The report as a file: one HTML page that loads nothing from anywhere, or Markdown."""

from bench.analysis.run_set import RunSet
from bench.reporting.content import report
from bench.reporting.content.task_grid import task_grid
from bench.reporting.render import html, markdown

_GROUPS_ON_THE_PAGE = 20  # of the diagnosis. The page folds most, which Markdown cannot
_GROUPS_IN_MARKDOWN = 10


def as_page(run_set: RunSet) -> str:
    grid, sections = task_grid(run_set), report.sections(run_set, _GROUPS_ON_THE_PAGE)
    return html.page(report.title(run_set), sections, grid.data, grid.transcripts)


def as_markdown(run_set: RunSet) -> str:
    # Without their plots, the intervals would only repeat the rates.
    every = report.sections(run_set, _GROUPS_IN_MARKDOWN)
    sections = [section for section in every if section.anchor != "intervals"]
    return markdown.write([report.title(run_set), *sections])
