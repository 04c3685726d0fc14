"""Run a plan's episodes, store each as it ends, and pick up where an earlier run stopped."""

import asyncio
import contextlib
import datetime
import itertools
import logging
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.adapters.base import Endpoint
from bench.errors import ClusterError, FatalError, InputError, StorageError
from bench.helpers.gc_tuning import collecting_every
from bench.helpers.threads import run_blocking
from bench.runs import rescoring
from bench.runs.backend import Backend, backend_for
from bench.runs.describe import describe
from bench.runs.episode_runner import RunsEpisodes
from bench.runs.judging import Judging, with_stored_judge
from bench.runs.plan import Job, Plan
from bench.runs.reply_log import EpisodeAccount, ReplyLog
from bench.runs.rows import judged, key_of
from bench.runs.supporting import label_in_role
from bench.store import database, run_folder
from bench.store import manifest as manifests
from bench.store.latest import RUNS, point_latest_at, run_path
from bench.store.manifest import Manifest
from bench.store.reply_cache import ReplyCache

# With installation on top, a first look stays within ten minutes on two slow cores.
FIRST_LOOK_S = 510

Progress = Callable[[int, int], None]  # episodes done, episodes in all
OnStop = Callable[[str, FatalError], None]  # a model that has just stopped, and why

log = logging.getLogger(__name__)


def folder_for(plan: Plan) -> Path:
    """A new folder is made at once, so that no other process can choose the same."""
    if plan.options.out:
        return run_path(plan.options.out)
    name = re.sub(r"[^\w-]+", "-", str(plan.suites[0].name))[:40]
    stem = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{name}"
    try:
        RUNS.mkdir(exist_ok=True)
        for suffix in itertools.count(1):
            folder = RUNS / (f"{stem}-{suffix}" if suffix > 1 else stem)
            with contextlib.suppress(FileExistsError):
                folder.mkdir()
                break
    except OSError as error:
        raise database.explain(error, str(RUNS), "Name a folder with --out.") from None
    return folder


def execute(
    plan: Plan, folder: Path, progress: Progress, on_stop: OnStop = lambda *_: None
) -> dict[str, FatalError]:
    """Run what is left of the plan. Returns the models that had to stop, with the reason."""
    try:
        with collecting_every(30_000):
            return run_blocking(_execute(plan, folder, progress, on_stop))
    except (ExceptionGroup, StorageError) as group:
        error = _first(group)
        if isinstance(error, StorageError | ClusterError):
            error = type(error)(f"{error} Then run the same command with --out {folder}")
        raise error from None
    finally:
        if not plan.options.out:
            with contextlib.suppress(OSError):
                folder.rmdir()  # only an empty one goes


def check_resumable(folder: Path, stored: Manifest, wanted: Manifest) -> None:
    if differences := manifests.differences(stored, wanted):
        raise InputError(
            f"{folder} holds a run that differs in: {differences}."
            " Repeat its command to resume it, or choose another --out."
        )


async def _execute(
    plan: Plan, folder: Path, progress: Progress, on_stop: OnStop
) -> dict[str, FatalError]:
    async with contextlib.AsyncExitStack() as stack:
        # First, so that tools or workers that cannot start leave no run behind.
        backend = await stack.enter_async_context(backend_for(plan))
        cache = None
        if plan.options.cache:
            cache = stack.enter_context(contextlib.closing(ReplyCache(plan.options.cache_folder)))
        writer = stack.enter_context(run_folder.RunWriter(folder))
        _begin(plan, writer)
        point_latest_at(folder)
        runner = _Runner(
            plan, backend, ReplyLog(writer, cache, plan.options.max_cost), progress, on_stop
        )
        await runner.run()
        return runner.stopped


def _begin(plan: Plan, writer: run_folder.RunWriter) -> None:
    wanted = describe(plan).changed(sources=rescoring.sources_of(plan, writer.folder))
    if (writer.folder / run_folder.MANIFEST).exists():
        stored = run_folder.read_manifest(writer.folder)
        check_resumable(writer.folder, stored, wanted)
        wanted = with_stored_judge(run_folder.RunReader(writer.folder), stored, wanted)
        wanted = wanted.changed(created=stored.created)
        wanted = wanted.changed(recorded=stored.recorded) if stored.recorded else wanted
        if (stored.suites, stored.scorer) != (wanted.suites, wanted.scorer):
            log.info("The expectations have changed, so the stored episodes are scored again.")
            rescoring.score_again(writer, wanted)
    writer.write_manifest(wanted)


class _Runner:
    def __init__(
        self, plan: Plan, backend: Backend, reply_log: ReplyLog, progress: Progress, on_stop: OnStop
    ) -> None:
        self.stopped: dict[str, FatalError] = {}
        self._plan = plan
        self._backend = backend
        self._reply_log = reply_log
        self._progress = progress
        self._on_stop = on_stop
        self._began = time.monotonic()
        self._one_local_model = asyncio.Lock()
        self._finished = run_folder.RunReader(reply_log.writer.folder).finished(
            offline=plan.options.offline
        )
        self._done = len(self._finished)

    async def run(self) -> None:
        self._progress(self._done, self._plan.size)
        async with asyncio.TaskGroup() as models:
            for endpoint in self._plan.endpoints:
                models.create_task(self._run_model(endpoint))
        if (judge := self._plan.judge) and (
            fatal := await Judging(self._plan, judge, self._reply_log).run(self._judged)
        ):
            self._stop(label_in_role(judge, "judge"), fatal)

    def _judged(self, done: int, total: int) -> None:
        self._progress(self._done + done, self._plan.size + total)

    def _stop(self, label: str, fatal: FatalError) -> None:
        self.stopped[label] = fatal
        self._on_stop(label, fatal)

    async def _run_model(self, endpoint: Endpoint) -> None:
        turn = self._one_local_model if endpoint.traits.embedded else contextlib.nullcontext()
        async with turn, self._backend.episode_runner(endpoint) as episodes:
            if self._plan.first_look:
                await self._first_look(episodes, endpoint)
                return
            jobs = self._plan.jobs(endpoint, self._plan.cases)
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(self._backend.at_once(endpoint), self._plan.size)):
                    workers.create_task(self._work(jobs, episodes, endpoint))

    async def _work(self, jobs: Iterator[Job], episodes: RunsEpisodes, endpoint: Endpoint) -> None:
        for job in jobs:
            if endpoint.label in self.stopped:
                return
            if (name := run_folder.name_of(key_of(job))) not in self._finished:
                user = {"simulated user": self._plan.user_model}
                account = EpisodeAccount(self._reply_log, name, endpoint, user)
                await self._play(job, episodes, account)
                await asyncio.sleep(0)  # a cached episode never waits, and Ctrl-C needs a turn

    async def _play(self, job: Job, episodes: RunsEpisodes, account: EpisodeAccount) -> None:
        probes_usd = 0.0
        try:
            played = await episodes.play(job, account)
            probes_usd = played.probes_usd
        finally:
            account.close(probes_usd)
        if played.prompts:
            self._record(job, played.prompts)
        if account.refusal is None:
            self._reply_log.writer.add(*judged(job, played.episode))
            self._done += 1
            self._progress(self._done, self._plan.size)
        if (fatal := played.fatal or account.refusal) and job.model not in self.stopped:
            self._stop(job.model, fatal)

    def _record(self, job: Job, prompts: str) -> None:
        """Always those of the same episode, so that two runs differ only if the agent does."""
        plan, writer = self._plan, self._reply_log.writer
        if job.case is plan.cases[0] and (job.model, job.repeat) == (plan.endpoints[0].label, 0):
            manifest = run_folder.read_manifest(writer.folder)
            recorded = manifest.recorded | {job.strategy: prompts}
            writer.write_manifest(manifest.changed(recorded=recorded))

    async def _first_look(self, episodes: RunsEpisodes, endpoint: Endpoint) -> None:
        """Every strategy on one task, then on the next, while another round is likely to fit."""
        for index, case in enumerate(self._plan.cases):
            began = time.monotonic()
            time_left = self._began + FIRST_LOOK_S - began
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(time_left if index else None):
                    await self._work(self._plan.jobs(endpoint, [case]), episodes, endpoint)
            took = time.monotonic() - began
            # Most of the first round went on loading the model and reading the prompts.
            if took + took / (1 if index else 4) > time_left:
                return


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
