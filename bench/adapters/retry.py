"""The one layer of retries. It also times and prices each reply."""

import asyncio
import json
import logging
import random
import time
from dataclasses import replace

from bench.adapters.base import Adapter, Endpoint, Price
from bench.errors import (
    EndpointError,
    FatalError,
    ParameterError,
    TransientError,
    UnreachableError,
)
from bench.records import Json, Reply, Request

ATTEMPTS = 8
FIRST_WAIT_S = 0.25
LONGEST_WAIT_S = 8.0
LONGEST_RETRY_AFTER_S = 120.0
# How many requests in a row may use up their attempts before the endpoint counts as down.
_PATIENCE_ONCE_SEEN_WORKING = 16
_PATIENCE_OTHERWISE = 3
_DISPENSABLE = ("stop", "temperature", "seed")

log = logging.getLogger(__name__)


class Retrying:
    def __init__(self, adapter: Adapter, endpoint: Endpoint) -> None:
        self.fatal: FatalError | None = None
        self._adapter = adapter
        self._endpoint = endpoint
        self._has_worked = False
        self._given_up = 0
        self._refused: set[str] = set()

    async def complete(self, request: Request) -> Reply:
        attempt = 0
        while self.fatal is None:
            try:
                return await self._attempt(request)
            except FatalError as error:
                self.fatal = self.fatal or error
            except ParameterError as error:
                self._do_without(error)
            except TransientError as error:
                attempt += 1
                await self._wait_or_give_up(error, attempt)
        raise type(self.fatal)(str(self.fatal))

    async def _attempt(self, request: Request) -> Reply:
        dropped = sorted(name for name in self._refused if getattr(request, name) is not None)
        if start := getattr(self._adapter, "start", None):
            await start()  # loading a local model is not the latency of its first reply
        without: Json = dict.fromkeys(dropped)
        began = time.perf_counter()
        try:
            reply = await self._adapter.complete(replace(request, **without))
        except ParameterError as error:
            if error.parameter in dropped or error.parameter not in _DISPENSABLE:
                raise EndpointError(str(error)) from None
            raise
        self._has_worked, self._given_up = True, 0
        price, public = self._endpoint.price, self._endpoint.public_parameters
        if public != self._endpoint.parameters:
            sent = json.loads(self._endpoint.redact(json.dumps(reply.sent, default=str)))
            reply = replace(reply, sent=sent)
        return replace(
            reply,
            latency_s=round(time.perf_counter() - began, 4),
            cost_usd=_cost(reply, price) if price else reply.cost_usd,
            convention=(*reply.convention, *(f"sent without {name}" for name in dropped)),
        )

    def _do_without(self, error: ParameterError) -> None:
        if error.parameter not in self._refused:
            label = self._endpoint.label
            log.warning("%s refuses `%s`, so it is left out.", label, error.parameter)
        self._refused.add(error.parameter)

    async def _wait_or_give_up(self, error: TransientError, attempt: int) -> None:
        url = self._endpoint.public_url or "the provider"
        if isinstance(error, UnreachableError) and not self._has_worked and attempt >= 3:
            fix = "Check --base-url, and that the server is running."
            self.fatal = FatalError(f"cannot connect to {url} ({error}). {fix}")
        elif attempt < ATTEMPTS:
            backoff = min(FIRST_WAIT_S * 2 ** (attempt - 1), LONGEST_WAIT_S)
            asked = min(error.retry_after or 0, LONGEST_RETRY_AFTER_S)
            await asyncio.sleep(max(asked, backoff * random.uniform(0.5, 1)))
        else:
            self._given_up += 1
            patience = _PATIENCE_ONCE_SEEN_WORKING if self._has_worked else _PATIENCE_OTHERWISE
            if self._given_up >= patience:
                self.fatal = FatalError(f"{url} keeps failing ({error}). Resume once it is back.")
            raise EndpointError(f"{error} (after {ATTEMPTS} attempts)")


def _cost(reply: Reply, price: Price) -> float | None:
    if reply.input_tokens is None or reply.output_tokens is None:
        return None
    cached = min(reply.cached_tokens or 0, reply.input_tokens)
    cached_price = price.input if price.cached is None else price.cached
    fresh = (reply.input_tokens - cached) * price.input
    return (fresh + cached * cached_price + reply.output_tokens * price.output) / 1e6
