"""Which strategy to use with each model, in a sentence that claims no more than the data shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.analysis.gaps import Gap, gaps_within
from bench.analysis.rates import Rate, rates_by
from bench.analysis.run_set import CELL, CellEpisodes, RunSet
from bench.helpers.text import plural
from bench.reporting.wording import percent, smallest_gap

CAVEAT = (
    "Each strategy had one prompt, so this compares those prompts: "
    "another wording could change the order."
)


@dataclass(frozen=True, slots=True)
class Recommendation:
    model: str
    answer: str
    details: list[str]
    pairs: list[Gap]
    winner: CellEpisodes | None = None


def findings(run_set: RunSet) -> list[Recommendation]:
    """One correction covers every pair of every model, since a reader looks at them all."""
    success = rates_by(run_set.episodes, "success", CELL)
    pairs = gaps_within(run_set.models.values())
    return [
        _finding(
            cells,
            {cell.strategy: success[cell.key] for cell in cells if cell.key in success},
            [pair for pair in pairs if pair.ahead.model == model],
        )
        for model, cells in run_set.models.items()
    ]


def _finding(
    cells: list[CellEpisodes], success: dict[str, Rate], pairs: list[Gap]
) -> Recommendation:
    model = cells[0].model
    absent = [_why_absent(cell) for cell in cells if cell.why_empty]
    ranked = sorted(success, key=lambda strategy: -success[strategy].rate)
    named = {strategy: f"{strategy} ({percent(success[strategy].rate)})" for strategy in ranked}
    if not ranked:
        return Recommendation(model, "No episode was scored, so there is no answer.", absent, pairs)
    if not pairs:
        listed = _listed(list(named.values()))
        why = f"{listed} share no scored task" if ranked[1:] else f"only {listed} was scored"
        answer = f"Nothing to compare: {why}."
        return Recommendation(model, answer, absent, pairs)

    clear = [pair for pair in pairs if pair.is_clear]
    beaten = {pair.behind.strategy for pair in clear}
    compared = {cell.strategy: cell for pair in pairs for cell in (pair.ahead, pair.behind)}
    leaders = [strategy for strategy in ranked if strategy in compared and strategy not in beaten]
    details = [
        _how_far_behind(named, [pair for pair in clear if pair.behind.strategy == strategy], ranked)
        for strategy in ranked
        if strategy in beaten
    ]
    details += [
        f"{named[strategy]} shares no scored task with the others."
        for strategy in ranked
        if strategy not in compared
    ]
    if len(leaders) == 1:
        (best,) = leaders
        rivals = [pair.behind.strategy for pair in clear if pair.ahead.strategy == best]
        rate = percent(success[best].rate)
        answer = f"Use {best}: with {rate} success it is clearly ahead of {_listed(rivals)}."
        return Recommendation(model, answer, details + absent, pairs, compared[best])
    if not leaders:
        answer = "No strategy leads: each is clearly behind another on the tasks that they share."
        return Recommendation(model, answer, details + absent, pairs)
    answer = f"No clear difference between {_listed([named[strategy] for strategy in leaders])}."
    close = [pair for pair in pairs if {pair.ahead.strategy, pair.behind.strategy} <= {*leaders}]
    return Recommendation(model, answer, [_sensitivity(close or pairs), *details, *absent], pairs)


def _how_far_behind(named: dict[str, str], losses: list[Gap], ranked: list[str]) -> str:
    pair = min(losses, key=lambda pair: ranked.index(pair.ahead.strategy))
    gap = pair.difference
    return (
        f"{named[pair.behind.strategy]} is clearly behind {pair.ahead.strategy}, by "
        f"{plural(round(gap.mean * 100), 'point')} (95% interval {round(gap.low * 100)} to "
        f"{round(gap.high * 100)}, n={gap.n:,})."
    )


def _sensitivity(pairs: list[Gap]) -> str:
    """Of the pair that is hardest to tell apart, so that it holds for all of them."""
    gap = max((pair.difference for pair in pairs), key=lambda gap: gap.detectable)
    tasks = plural(gap.n, "independent task")
    if gap.detectable >= 1:
        return f"With {tasks}, no difference could have shown reliably. Add tasks."
    size = smallest_gap(gap.detectable)
    return f"The smallest gap between them that {tasks} could reliably have shown is about {size}."


def _why_absent(cell: CellEpisodes) -> str:
    if cell.why_empty == "unsupported":
        return f"{cell.strategy} is unsupported by this endpoint."
    return f"{cell.strategy} has no scored episode."


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
