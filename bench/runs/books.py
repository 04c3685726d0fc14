"""The driver's record of what has been paid for, so that nothing is paid for twice."""

from dataclasses import replace

from bench.adapters.base import Endpoint
from bench.records import Reply
from bench.runs import cache, store
from bench.runs.purse import OverBudget, Purse


class Books:
    def __init__(
        self, writer: store.Writer, replies: cache.ReplyCache | None, limit_usd: float | None
    ) -> None:
        reader = store.Reader(writer.folder)
        self.writer = writer
        self.replies = replies
        self.unfinished = reader.unfinished()
        self.purse = Purse(limit_usd, sum(reader.spending().values())) if limit_usd else None


class EpisodeAccount:
    """A reply that this episode got before an interruption is its own, and not a replayed one."""

    def __init__(self, books: Books, episode: str, endpoint: Endpoint) -> None:
        self.refusal: OverBudget | None = None
        self._books = books
        self._episode = episode
        self._model = endpoint.label
        self._own = books.unfinished.pop(episode, {})
        self._purse = None if endpoint.adapter == "local" else books.purse

    async def recall(self, key: str) -> Reply | None:
        if (reply := self._find(key)) or self._purse is None:
            return reply
        try:
            await self._purse.admit(self._episode, self._model)
        except OverBudget as refusal:
            self.refusal = refusal
            raise
        return self._find(key)  # it may have come in the meantime

    async def keep(self, key: str, reply: Reply) -> None:
        text = self._own[key] = cache.encode(reply)
        self._books.writer.add_reply(self._episode, key, text, self._model, reply.cost_usd or 0)
        if self._books.replies:
            self._books.replies.put(key, text)
        # A server that turns the model's output away does not say what it cost.
        if self._purse and not (reply.cost_usd is None and (reply.rejected or reply.refusal)):
            self._purse.pay(self._episode, self._model, reply.cost_usd)

    def close(self, probes_usd: float) -> None:
        if probes_usd:
            self._books.writer.add_spending(self._model, probes_usd)
        if self._purse:
            self._purse.close(self._episode)
            self._purse.pay(self._episode, self._model, probes_usd)

    def _find(self, key: str) -> Reply | None:
        replies = self._books.replies
        if text := self._own.get(key):
            if replies:
                replies.put(key, text)  # the interruption may have come between the two writes
            return cache.decode(text)
        text = replies.get(key) if replies else None
        return replace(cache.decode(text), replayed=True) if text else None
