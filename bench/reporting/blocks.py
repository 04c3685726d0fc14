"""What a report is made of, as plain text and numbers, for HTML and Markdown to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from bench.analysis.rates import Rate
from bench.analysis.run_set import CellEpisodes
from bench.reporting import wording


@dataclass(frozen=True, slots=True)
class Entry:
    """What one place in a table holds."""

    text: str
    detail: str = ""
    mark: str = ""  # a word that changes how the figure should be read
    bar: float | None = None  # from 0 to 1
    is_absent: bool = False  # a reason why there is no figure
    is_part: bool = False  # its row breaks down a row above it


@dataclass(frozen=True, slots=True)
class Table:
    kind: ClassVar[str] = "table"
    title: str
    headers: list[Entry]
    rows: list[list[Entry]]  # the first entry names the row; a short row's last one fills it
    is_prose: bool = False


@dataclass(frozen=True, slots=True)
class Span:
    label: Entry
    value: Entry
    ends: tuple[float, float, float] | None  # low, estimate, high
    stands_out: bool = False


@dataclass(frozen=True, slots=True)
class IntervalPlot:
    kind: ClassVar[str] = "intervals"
    title: str
    headers: tuple[str, str]
    ticks: dict[float, str]  # the first and the last are the ends of the axis
    spans: list[Span]


@dataclass(frozen=True, slots=True)
class Point:
    number: int
    label: str
    group: int
    x: float
    success: Rate


@dataclass(frozen=True, slots=True)
class Scatter:
    """Success against a measure that starts at 0."""

    title: str
    ticks: dict[float, str]
    points: list[Point]


@dataclass(frozen=True, slots=True)
class Scatters:
    kind: ClassVar[str] = "scatters"
    plots: list[Scatter]


Block = Table | IntervalPlot | Scatters


@dataclass(frozen=True, slots=True)
class Section:
    anchor: str
    title: str
    lead: str
    blocks: Sequence[Block]
    notes: list[str] = field(default_factory=list)
    is_folded: bool = False  # long, and for looking things up


NOT_APPLICABLE = Entry("–", "n=0", is_absent=True)


def rate_entry(rate: Rate | None, mark: str = "") -> Entry:
    if rate is None:
        return NOT_APPLICABLE
    detail = f"{wording.interval(rate.low, rate.high)} n={rate.n:,}"
    return Entry(wording.percent(rate.rate), detail, mark)


def strategy_entry(cell: CellEpisodes) -> Entry:
    """A strategy's name never goes without the way its requests really went."""
    return Entry(cell.strategy, ", ".join(cell.remarks))


def by_strategy(
    heading: str, cells: list[CellEpisodes], rows: Sequence[tuple[Entry, Sequence[Entry]]]
) -> Table:
    """A model's table with a column for each cell. One with nothing scored says why."""
    reasons = [cell.why_empty and Entry(cell.why_empty, is_absent=True) for cell in cells]
    body = [
        [name, *(reason or entry for reason, entry in zip(reasons, entries, strict=True))]
        for name, entries in rows
    ]
    return Table(cells[0].model, [Entry(heading), *map(strategy_entry, cells)], body)
