"""A user who says only what the task has written down."""

from collections.abc import Sequence

from bench.records import Answer, Step
from bench.suites.case import Case


class ScriptedUser:
    def __init__(self, case: Case) -> None:
        self._ask = case.spec.ask

    async def reply(self, steps: Sequence[Step]) -> str | None:
        said = steps[-1].reading
        if self._ask is None or any(step.user_reply for step in steps):
            return None
        return self._ask.reply if isinstance(said, Answer) and self._ask.fits(said.answer) else None
