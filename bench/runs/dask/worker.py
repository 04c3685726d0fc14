"""A worker's side: it plays episodes as one process would, and the driver keeps the replies."""

import asyncio
import contextlib
import importlib.metadata
import json
import pickle
import uuid
from dataclasses import replace
from typing import Any

import distributed

from bench.adapters.profiles import require_key
from bench.agents.pool import AgentPool
from bench.environments.real_tools import RealTools
from bench.errors import BenchError, FatalError, InputError
from bench.records import Reply
from bench.runs.backend import ThisProcess
from bench.runs.episode_runner import EpisodeRunner, Played
from bench.runs.plan import Job, Plan
from bench.store import reply_cache
from bench.strategies.registry import load_strategy

RELEASE = importlib.metadata.version("toolcall-bench")
_DRIVER_PATIENCE_S = 3600  # it may hold a request back until other episodes have ended

Order = tuple[int, str, str, int]  # a job, with its case as a position in the plan


class RunPlugin(distributed.WorkerPlugin):
    """What a run keeps on each worker. Dask also sets it up on one that joins or restarts."""

    def __init__(self, plan: bytes, strategies: list[str], share: float, asks: str) -> None:
        """The plan comes pickled and the user's `strategies` by name: Dask must not load them."""
        self.problem = ""
        self.runners: dict[str, EpisodeRunner] = {}
        self._given = plan, strategies, share
        self._asks = asks

    async def setup(self, worker: Any) -> None:
        self.loop = asyncio.get_running_loop()
        self._stack = contextlib.AsyncExitStack()
        self._playing: set[asyncio.Task[Any]] = set()
        pickled, names, share = self._given
        try:
            plan: Plan = pickle.loads(pickled)
            own = {name: load_strategy(name) for name in names}
            self._plan = plan = replace(plan, strategies=plan.strategies | own)
            live = await self._stack.enter_async_context(RealTools(plan.cases))
            agents = AgentPool(plan.agents, plan.every_endpoint)
            await self._stack.enter_async_context(agents)
            backend = ThisProcess(plan, live, agents, share)
            if plan.user_model and not plan.options.offline:
                require_key(plan.user_model)
            for endpoint in plan.endpoints:
                if not plan.options.offline:
                    require_key(endpoint)
                runner = await self._stack.enter_async_context(backend.episode_runner(endpoint))
                self.runners[endpoint.label] = runner
        except BenchError as error:
            self.problem = str(error)

    async def teardown(self, worker: Any) -> None:
        for task in self._playing:
            task.cancel()
        await self._stack.aclose()

    async def play(self, order: Order, ticket: str, client: Any) -> Played:
        task = asyncio.current_task()
        assert task
        self._playing.add(task)
        task.add_done_callback(self._playing.discard)
        position, model, strategy, repeat = order
        job = Job(self._plan.cases[position], model, strategy, repeat)
        asks = await distributed.Queue(self._asks, client)
        answers = await distributed.Queue(uuid.uuid4().hex, client)
        try:
            return await self.runners[model].play(job, _AtTheDriver(ticket, asks, answers))
        finally:
            asks.close()
            answers.close()


class _AtTheDriver:
    def __init__(self, ticket: str, asks: Any, answers: Any) -> None:
        self._ticket = ticket
        self._asks = asks
        self._answers = answers

    async def recall(self, key: str) -> Reply | None:
        text = await self._ask(key, None)
        return reply_cache.decode(text) if text else None

    async def keep(self, key: str, reply: Reply) -> None:
        await self._ask(key, reply_cache.encode(reply))

    async def _ask(self, key: str, reply: str | None) -> str | None:
        await self._asks.put(json.dumps([self._ticket, self._answers.name, key, reply]))
        answer = json.loads(await self._answers.get(timeout=_DRIVER_PATIENCE_S))
        if "refusal" in answer:
            raise FatalError(answer["refusal"])
        text: str | None = answer["reply"]
        return text


def episode(plugin_name: str, order: Order, ticket: str) -> Played:
    """The Dask task."""
    worker, client = distributed.get_worker(), distributed.get_client()
    plugin: Any = worker.plugins[plugin_name]
    if plugin.problem:
        raise InputError(f"the Dask worker {worker.name} is not ready: {plugin.problem}")
    distributed.secede()  # an episode mostly waits, so it gives up its thread's slot
    playing = plugin.play(order, ticket, client)
    played: Played = asyncio.run_coroutine_threadsafe(playing, plugin.loop).result()
    return played


def problem_of(plugin_name: str, dask_worker: Any) -> str:
    return str(dask_worker.plugins[plugin_name].problem)


async def release(plugin_name: str, model: str, dask_worker: Any) -> None:
    """A local model must leave the memory before the next one is loaded."""
    await dask_worker.plugins[plugin_name].runners[model].aclose()
