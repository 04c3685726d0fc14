"""What the assemblers of all stream formats share."""

import abc
import time
from dataclasses import replace
from typing import Any

from bench.errors import TransientError
from bench.records import Json, Reply

BROKE_OFF = "the stream broke off before its end"


class Assembler(abc.ABC):
    """Takes one reply's events. Its clock starts when it is made."""

    def __init__(self) -> None:
        self.began = time.perf_counter()
        self.first_token_at: float | None = None
        self.last_text_at: float | None = None
        self.oddities: dict[str, None] = {}
        self.error: Json | None = None  # as the body of an error response

    @property
    def is_over(self) -> bool:
        return self.error is not None

    def add(self, events: list[Any]) -> None:
        now = time.perf_counter()
        for event in events:
            if self.error:
                return
            if not isinstance(event, dict):
                # Its text is not quoted: it may hold a part of a key.
                raise TransientError("the stream holds an event that is not a JSON object")
            if event.get("error"):
                self.error = {"error": event["error"]}
            elif event.get("type") == "error" or event.get("object") == "error":
                self.error = {"error": event}
            else:
                self.take(event, now)

    def note(self, oddity: str) -> None:
        self.oddities[oddity] = None

    def annotate(self, reply: Reply) -> Reply:
        """The reply with its times and the server's oddities."""
        return replace(
            reply,
            first_token_s=self._elapsed(self.first_token_at),
            first_call_s=self._elapsed(self.first_call_at() or self.last_text_at),
            oddities=tuple(self.oddities),
        )

    @abc.abstractmethod
    def take(self, event: Json, now: float) -> None: ...

    @abc.abstractmethod
    def body(self) -> Any:
        """Raises `TransientError` if the stream did not reach its end."""

    def first_call_at(self) -> float | None:
        """When the first native call to be complete got its last piece."""
        return None

    def _elapsed(self, moment: float | None) -> float | None:
        return None if moment is None else round(moment - self.began, 4)
