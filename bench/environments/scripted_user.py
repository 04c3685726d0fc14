"""A user who says only what the task has written down."""

from collections.abc import Sequence

from bench.records import Answer, Step
from bench.suites.case import Case
from bench.suites.turns import steps_by_turn


class ScriptedUser:
    def __init__(self, case: Case) -> None:
        self._case = case

    async def reply(self, steps: Sequence[Step]) -> str | None:
        """The detail that the model has asked for, once in a turn. Or else the next turn."""
        *ended, current = steps_by_turn(self._case, steps)
        spec, said = self._case.spec, steps[-1].reading
        ask = spec.then[len(ended) - 1].ask if ended else spec.ask
        has_asked = any(step.user_reply for step in current)
        if ask and not has_asked and isinstance(said, Answer) and ask.fits(said.answer):
            return ask.reply
        return spec.then[len(ended)].user if len(ended) < len(spec.then) else None
