"""`--max-cost`: an episode begins to spend only if there is likely to be money to end it."""

import asyncio
import math
from collections import Counter

from bench.errors import FatalError


def dollars(amount: float) -> str:
    """Cents, or two significant digits of less than ten cents."""
    places = 2 if amount >= 0.1 or amount <= 0 else 1 - math.floor(math.log10(amount))
    return f"${amount:,.{places}f}"


class OverBudget(FatalError):
    """The request was not sent."""


class LimitReached(OverBudget):
    """The money is spent."""


class CostLimit:
    def __init__(self, limit_usd: float, spent_usd: float) -> None:
        self._limit_usd = limit_usd
        self._spent_usd = spent_usd
        self._open: dict[str, tuple[str, float]] = {}  # by episode: its model, its cost so far
        self._dearest: dict[str, float] = {}
        self._ended: Counter[str] = Counter()
        self._unpriced: set[str] = set()
        self._changed = asyncio.Event()

    async def admit(self, episode: str, model: str) -> None:
        """Before each request. Waits for other episodes to end, or raises `OverBudget`."""
        while episode not in self._open and self._open and not self._has_room(model):
            self._changed.clear()
            await self._changed.wait()
        if model in self._unpriced:
            raise OverBudget(
                "a reply came with no token counts or no price, so --max-cost cannot be kept. "
                "Give the model's profile `prices`, or resume without the limit."
            )
        if self._spent_usd >= self._limit_usd or not (self._open or self._has_room(model)):
            raise LimitReached(
                f"{dollars(self._spent_usd)} is spent, and --max-cost is "
                f"{dollars(self._limit_usd)}. Raise it to go on."
            )
        self._open.setdefault(episode, (model, 0.0))

    def pay(self, episode: str, model: str, usd: float | None) -> None:
        if usd is None:
            self._unpriced.add(model)
            return
        self._spent_usd += usd
        if episode in self._open:
            self._open[episode] = (model, self._open[episode][1] + usd)

    def close(self, episode: str) -> None:
        if episode in self._open:
            model, usd = self._open.pop(episode)
            self._dearest[model] = max(usd, self._dearest.get(model, 0))
            self._ended[model] += 1
            self._changed.set()

    def _has_room(self, model: str) -> bool:
        """Each open episode may cost as much as the dearest so far, which few cannot vouch for."""
        models = [model, *(other for other, _ in self._open.values())]
        promised = sum(self._dearest.get(one, 0) for one in models)
        is_known = models.count(model) <= self._ended[model] + 1
        return is_known and self._spent_usd + promised <= self._limit_usd
