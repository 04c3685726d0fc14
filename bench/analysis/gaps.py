"""The gaps in success between cells of a report, such as the strategies of one model."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bench.analysis.pairing import (
    PairedTasks,
    corrected_p_values,
    families_of,
    pair_tasks,
    task_means,
)
from bench.analysis.run_set import CellEpisodes
from bench.stats import ALPHA, Difference


@dataclass(frozen=True, slots=True)
class Gap:
    """Two cells on the tasks that both scored, the better one first."""

    ahead: CellEpisodes
    behind: CellEpisodes
    difference: Difference
    left_out: int  # tasks that only one of them scored
    p_value: float

    @property
    def is_clear(self) -> bool:
        return self.p_value <= ALPHA


def gaps_within(groups: Iterable[Sequence[CellEpisodes]]) -> list[Gap]:
    """Every two cells of each group. One correction covers them all, as a reader sees them all."""
    found = [pair for cells in groups for pair in _pairs(cells)]
    p_values = corrected_p_values([paired.changes for *_, paired in found], two_sided=True)
    return [
        Gap(ahead, behind, paired.rate_difference(), paired.left_out, p_value)
        for (ahead, behind, paired), p_value in zip(found, p_values, strict=True)
    ]


def _pairs(
    cells: Sequence[CellEpisodes],
) -> Iterator[tuple[CellEpisodes, CellEpisodes, PairedTasks]]:
    scored = [
        (cell, task_means(cell.scored, "success"), families_of(cell.scored))
        for cell in cells
        if not cell.why_empty
    ]
    for (first, one, families), (second, other, _) in itertools.combinations(scored, 2):
        paired = pair_tasks(other, one, families)
        if paired.tasks:
            is_ahead = paired.rate_difference().mean >= 0
            yield (first, second, paired) if is_ahead else (second, first, paired.swapped())
