"""`--judge`: after the episodes, give a verdict to each stored answer that lacks one."""

import asyncio
from collections.abc import Callable, Generator
from dataclasses import replace

from bench.adapters.base import Endpoint
from bench.adapters.throttle import Pace, shared_rates
from bench.errors import EndpointError, FatalError, InputError, LastingError
from bench.helpers.text import plural
from bench.records import Episode, Judgement
from bench.runs.model_client import ModelClient
from bench.runs.plan import Job, Plan
from bench.runs.reply_log import EpisodeAccount, ReplyLog
from bench.runs.rows import judged, key_of
from bench.runs.supporting import SupportingModel, in_role, label_in_role
from bench.scoring.judge import judge, needs_judging
from bench.store import run_folder
from bench.store.manifest import Manifest


def with_stored_judge(reader: run_folder.RunReader, stored: Manifest, wanted: Manifest) -> Manifest:
    """A run keeps its judge when it is resumed without one, and never mixes two judges."""
    if not wanted.judge:
        return wanted.changed(judge=stored.judge) if stored.judge else wanted
    old, new = (
        [(one.adapter, one.model, one.parameters) for one in manifest.judge.values()]
        for manifest in (stored, wanted)
    )
    if old != new and any(grounded is not None for (grounded,) in reader.rows(["grounded"])):
        raise InputError(
            f"this run was judged by {', '.join(stored.judge)}, and holds one judge's verdicts. "
            "Choose another --out: the reply cache answers for the tested models."
        )
    return wanted


def unjudged(
    plan: Plan, reader: run_folder.RunReader
) -> Generator[tuple[Job, Episode], None, None]:
    cases = {(case.suite, case.spec.id, case.variant): case for case in plan.cases}
    for key, episode, _ in reader.transcripts():
        suite, task_id, model, strategy, variant, repeat = map(str, key)
        if needs_judging(case := cases[suite, task_id, variant], episode):
            yield Job(case, model, strategy, int(repeat)), episode


class Judging:
    """It runs in this process, and after the tested models have left the memory."""

    def __init__(self, plan: Plan, endpoint: Endpoint, log: ReplyLog) -> None:
        self._plan = plan
        self._endpoint = endpoint
        self._log = log
        self._stop: FatalError | None = None
        self._unanswered: list[str] = []

    async def run(self, progress: Callable[[int, int], None]) -> FatalError | None:
        """Returns why some answers are left for the same command to judge."""
        plan, reader = self._plan, run_folder.RunReader(self._log.writer.folder)
        done, total = 0, sum(1 for _ in unjudged(plan, reader))
        if not total:
            return None
        pace = Pace(shared_rates(plan.every_endpoint).get(self._endpoint.server))
        client = ModelClient(
            self._endpoint, pace, offline=plan.options.offline, cache=plan.options.cache
        )
        waiting = unjudged(plan, reader)

        async def work() -> None:
            nonlocal done
            while not self._stop and (next_one := next(waiting, None)):
                await self._judge(*next_one, client)
                progress(done := done + 1, total)
                await asyncio.sleep(0)  # a cached verdict never waits, and Ctrl-C needs a turn

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(self._endpoint.concurrency, total)):
                    workers.create_task(work())
        finally:
            waiting.close()
            await client.aclose()
        if self._unanswered and not self._stop:
            lost = plural(len(self._unanswered), "answer")
            return FatalError(f"{lost} got no verdict: {self._unanswered[0]}")
        return self._stop

    async def _judge(self, job: Job, episode: Episode, client: ModelClient) -> None:
        name = run_folder.name_of(key_of(job))
        # Under a name of its own, a verdict's cost is not foretold from an episode's.
        payer = replace(self._endpoint, label=label_in_role(self._endpoint, "judge"))
        account = EpisodeAccount(self._log, name, payer, {"judge": self._endpoint})
        model = SupportingModel(in_role(client, "judge", account), self._endpoint)
        try:
            judgement = await judge(job.case, episode, model)
        except EndpointError as error:
            judgement = Judgement(None, f"the judge failed: {error}")
            if isinstance(error, FatalError):
                self._stop = self._stop or error
            elif not isinstance(error, LastingError):
                self._unanswered.append(str(error))
        finally:
            account.close(0.0)
        judgement = replace(judgement, replies=tuple(model.replies))
        self._log.writer.add(*judged(job, replace(episode, judgement=judgement)))
