"""The report as Markdown: the page's sentences and figures, without plots and transcripts."""

from collections.abc import Iterator, Sequence

from bench.analysis.run_set import RunSet
from bench.reporting import outline
from bench.reporting.blocks import Entry, IntervalPlot, Section, Table
from bench.reporting.markdown import escape


def as_markdown(run_set: RunSet) -> str:
    opening = outline.opening(run_set)
    parts = [f"# {escape(opening.title)}", escape(opening.scope), f"## {opening.question}"]
    parts += [f"> {escape(warning)}" for warning in opening.warnings]
    for finding in opening.findings:
        answer = f"**{escape(finding.answer)}**"
        parts += [f"### {escape(finding.model)}", " ".join([answer, *map(escape, finding.details)])]
    parts.append(escape(opening.caveat))
    for section in outline.sections(run_set, opening.findings):
        if section.anchor != "intervals":  # without its plots it only repeats the rates
            parts += _section(section)
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"## {escape(section.title)}"
    yield escape(section.lead)
    for block in section.blocks:
        if isinstance(block, Table):
            yield _table(block.title, block.headers or [Entry(""), Entry("")], block.rows)
        elif isinstance(block, IntervalPlot):
            rows = [[span.label, span.value] for span in block.spans]
            yield _table(block.title, list(map(Entry, block.headers)), rows)
    yield "\n".join(f"- {escape(note)}" for note in section.notes)


def _table(title: str, headers: Sequence[Entry], rows: Sequence[Sequence[Entry]]) -> str:
    width = len(headers)
    lines = [[_name(header) for header in headers], ["---"] * width]
    for name, *figures in rows:
        lines.append([_name(name), *map(_figure, figures), *[""] * (width - len(figures) - 1)])
    return "\n".join([f"### {escape(title)}\n", *(f"| {' | '.join(line)} |" for line in lines)])


def _name(entry: Entry) -> str:
    return escape(f"{entry.text} ({entry.detail})" if entry.detail else entry.text)


def _figure(entry: Entry) -> str:
    return escape(" ".join([entry.text, entry.detail, f"({entry.mark})" if entry.mark else ""]))
