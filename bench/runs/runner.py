"""Run a plan's episodes, store each as it ends, and pick up where an earlier run stopped."""

import asyncio
import contextlib
import datetime
import logging
import re
import time
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from bench.adapters.base import Adapter, Endpoint, close
from bench.adapters.profiles import build_adapter
from bench.adapters.retry import Retrying
from bench.doctor.preflight import Checked
from bench.episode import play
from bench.errors import FatalError, InputError
from bench.locations import cache_folder
from bench.records import Episode, Json
from bench.runs import manifest as manifests
from bench.runs import store
from bench.runs.cache import Cached, ReplyCache
from bench.runs.plan import Job, Plan
from bench.runs.rows import KEY, key_of, row_of
from bench.scoring import score
from bench.threads import run_blocking

RUNS = Path("runs")
# With installation on top, a first look stays within ten minutes on two slow cores.
FIRST_LOOK_S = 510

Progress = Callable[[int, int], None]  # episodes done, episodes in all

log = logging.getLogger(__name__)


def folder_for(plan: Plan) -> Path:
    if plan.options.out:
        return plan.options.out
    name = re.sub(r"[^\w-]+", "-", str(plan.suites[0].name))[:40]
    stem = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{name}"
    folder, suffix = RUNS / stem, 1
    while folder.exists():
        suffix += 1
        folder = RUNS / f"{stem}-{suffix}"
    return folder


def execute(plan: Plan, folder: Path, progress: Progress) -> dict[str, FatalError]:
    """Run what is left of the plan. Returns the models that had to stop, with the reason."""
    with contextlib.ExitStack() as stack:
        cache = None
        if plan.options.cache:
            cache = ReplyCache(plan.options.cache_dir or cache_folder())
            stack.callback(cache.close)
        runner = _Runner(plan, stack.enter_context(store.Writer(folder)), cache, progress)
        _point_latest_at(folder)
        run_blocking(runner.run())
        return runner.stopped


def _point_latest_at(folder: Path) -> None:
    latest = RUNS / "latest"
    if folder.absolute().parent == RUNS.absolute() and folder.name != latest.name:
        with contextlib.suppress(OSError):  # a real folder of that name, or no right to link
            latest.unlink(missing_ok=True)
            latest.symlink_to(folder.name, target_is_directory=True)


class _Runner:
    def __init__(
        self, plan: Plan, writer: store.Writer, cache: ReplyCache | None, progress: Progress
    ) -> None:
        self.stopped: dict[str, FatalError] = {}
        self._plan = plan
        self._writer = writer
        self._cache = cache
        self._progress = progress
        self._began = time.monotonic()
        self._one_local_model = asyncio.Lock()
        manifest = manifests.describe(plan)
        if (writer.folder / store.MANIFEST).exists():
            manifest = self._resume(store.read_manifest(writer.folder), manifest)
        writer.write_manifest(manifest)
        rows = store.Reader(writer.folder).rows([*KEY, "status"])
        self._finished = {row[:-1] for row in rows if row[-1] == "scored"}
        self._done = len(self._finished)

    async def run(self) -> None:
        self._progress(self._done, self._plan.size)
        try:
            async with asyncio.TaskGroup() as models:
                for endpoint in self._plan.endpoints:
                    models.create_task(self._run_model(endpoint))
        except ExceptionGroup as group:
            raise _first(group) from None

    def _resume(self, stored: Json, wanted: Json) -> Json:
        old, new = manifests.generation_facts(stored), manifests.generation_facts(wanted)
        if changed := [name for name in old | new if old.get(name) != new.get(name)]:
            more = f", and {len(changed) - 3} more" if len(changed) > 3 else ""
            differences = "; ".join(changed[:3]) + more
            raise InputError(
                f"{self._writer.folder} holds a run that differs in: {differences}."
                " Repeat its command to resume it, or choose another --out."
            )
        scored_by = [(m["suites"], m["versions"]["scorer"]) for m in (stored, wanted)]
        if scored_by[0] != scored_by[1]:
            log.info("The expectations have changed, so the stored episodes are scored again.")
            cases = {(case.suite, case.spec.id, case.variant): case for case in self._plan.cases}
            for key, episode, _ in store.Reader(self._writer.folder).transcripts():
                suite, task_id, model, strategy, variant, repeat = map(str, key)
                self._store(
                    Job(cases[suite, task_id, variant], model, strategy, int(repeat)), episode
                )
        return {**wanted, "created": stored["created"]}

    async def _run_model(self, endpoint: Endpoint) -> None:
        turn = self._one_local_model if endpoint.adapter == "local" else contextlib.nullcontext()
        async with turn, self._connect(endpoint) as adapter:
            if self._plan.first_look:
                await self._first_look(adapter, endpoint)
                return
            jobs = self._plan.jobs(endpoint, self._plan.cases)
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(endpoint.concurrency, self._plan.size)):
                    workers.create_task(self._work(jobs, adapter, endpoint))

    @contextlib.asynccontextmanager
    async def _connect(self, endpoint: Endpoint) -> AsyncIterator[Adapter]:
        """Cache, then checks, then retries: a rerun that is all cached sends nothing at all."""
        if self._plan.options.offline and self._cache:
            yield Cached(None, endpoint, self._cache)
            return
        bare = build_adapter(endpoint)
        retrying = Retrying(bare, endpoint)
        adapter: Adapter = Checked(retrying, endpoint) if self._plan.options.doctor else retrying
        try:
            yield Cached(adapter, endpoint, self._cache) if self._cache else adapter
        finally:
            await close(bare)
            if retrying.fatal:
                self.stopped[endpoint.label] = retrying.fatal

    async def _work(self, jobs: Iterator[Job], adapter: Adapter, endpoint: Endpoint) -> None:
        budget = self._plan.budget(endpoint)
        for job in jobs:
            if key_of(job) not in self._finished:
                strategy = self._plan.strategies[job.strategy]
                self._store(job, await play(job.case, strategy, adapter, budget, job.repeat))
                self._done += 1
                self._progress(self._done, self._plan.size)
                await asyncio.sleep(0)  # a cached episode never waits, and Ctrl-C needs a turn

    async def _first_look(self, adapter: Adapter, endpoint: Endpoint) -> None:
        """Every strategy on one task, then on the next, while another round is likely to fit."""
        for index, case in enumerate(self._plan.cases):
            began = time.monotonic()
            time_left = self._began + FIRST_LOOK_S - began
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(time_left if index else None):
                    await self._work(self._plan.jobs(endpoint, [case]), adapter, endpoint)
            took = time.monotonic() - began
            # Most of the first round went on loading the model and reading the prompts.
            if took + took / (1 if index else 4) > time_left:
                return

    def _store(self, job: Job, episode: Episode) -> None:
        scores = None if episode.error is not None else score(job.case, episode)
        verdicts = {name: asdict(one) for name, one in scores.verdicts.items()} if scores else {}
        self._writer.add(row_of(job, episode, scores), episode, verdicts)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
