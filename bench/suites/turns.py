"""Cut a conversation's steps into its user turns."""

from collections.abc import Sequence

from bench.records import Step
from bench.suites.case import Case


def steps_by_turn(case: Case, steps: Sequence[Step]) -> list[list[Step]]:
    """The steps of each user turn that has begun. The last list is empty if it has just begun.

    A turn ends with the answer to which the user says the next one. The reply of an `ask` is part
    of its turn.
    """
    turns: list[list[Step]] = [[]]
    ask = case.spec.ask
    for step in steps:
        turns[-1].append(step)
        if step.user_reply is None:
            continue
        if ask and step.user_reply == ask.reply:
            ask = None
        elif len(turns) <= len(case.spec.then):
            ask = case.spec.then[len(turns) - 1].ask
            turns.append([])
    return turns
