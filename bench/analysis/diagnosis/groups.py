"""Like mistakes as groups, the largest first."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.analysis.diagnosis.mistakes import Mistake, mistake_in
from bench.store.stored_run import Transcript
from bench.suites.case import Case


@dataclass(frozen=True)
class FailureGroup:
    """Mistakes with one cause, tool and argument, made on reading the same descriptions."""

    cause: str
    tool: str
    argument: str
    needed: str
    mistakes: list[Mistake]

    @cached_property
    def cases(self) -> list[Case]:
        """One for each task, however many episodes of it failed."""
        return list({mistake.task: mistake.case for mistake in self.mistakes}.values())

    @cached_property
    def kinds(self) -> dict[str, list[Mistake]]:
        """The mistakes by exactly what happened, the commonest kind first."""
        found = defaultdict(list)
        for mistake in self.mistakes:
            found[mistake.explanation.detail or mistake.explanation.what].append(mistake)
        return dict(sorted(found.items(), key=lambda kind: (-len(kind[1]), kind[0])))

    @property
    def summary(self) -> str:
        """The most exact sentence that is true of every mistake."""
        return next(iter(self.kinds)) if len(self.kinds) == 1 else self.example.explanation.what

    @cached_property
    def example(self) -> Mistake:
        """The shortest episode of the commonest kind."""
        commonest = next(iter(self.kinds.values()))
        return min(commonest, key=lambda mistake: mistake.steps)

    @property
    def edit(self) -> str:
        """A guess at what would help."""
        return self.example.explanation.edit


def diagnose(transcripts: Iterable[Transcript]) -> list[FailureGroup]:
    """By tasks, then by episodes. Those that passed or were not scored are ignored."""
    failed = (t for t in transcripts if t.verdicts and t.verdicts["success"].value is False)
    found = defaultdict(list)
    # Sorted, so that the order in which episodes happened to finish changes nothing.
    for one in sorted(map(mistake_in, failed), key=lambda one: (one.task, one.cell, one.repeat)):
        said = one.explanation
        found[one.cause, said.tool, said.argument, said.needed, said.what, one.texts].append(one)
    groups = [FailureGroup(*key[:4], listed) for key, listed in found.items()]
    return sorted(groups, key=lambda group: (-len(group.cases), -len(group.mistakes)))


def as_frame(groups: Iterable[FailureGroup]) -> pd.DataFrame:
    names = ["tasks", "episodes", "summary", "cause", "tool", "argument", "edit"]
    rows = [
        (
            *(len(g.cases), len(g.mistakes), g.summary, g.cause, g.tool, g.argument, g.edit),
            g.example.case.spec.id,
            [case.spec.id for case in g.cases],
        )
        for g in groups
    ]
    # A model's text may hold a lone surrogate, which pandas' own strings refuse.
    frame = pd.DataFrame(rows, columns=[*names, "example", "task_ids"], dtype=object)
    return frame.astype({"tasks": "int64", "episodes": "int64"})
