"""Play one episode with a user's agent in the place of bench's own loop."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench.adapters.base import Adapter
from bench.agents.pool import AgentPool
from bench.agents.processes import AgentProcess, Crash
from bench.agents.recorder import Recorder
from bench.environments.base import Environment, User
from bench.environments.scripted_user import ScriptedUser
from bench.episode import Budget, answered, ended_turn, unscored, with_outcome
from bench.errors import EndpointError
from bench.helpers.text import encodable
from bench.records import Call, Calls, Ending, Episode, Json, Step
from bench.redaction import redact
from bench.suites.case import Case

_TIMED_OUT = re.compile(r"timeout|timed out", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AgentPlayer:
    pool: AgentPool
    name: str
    model: str
    timeout_s: float

    async def play(
        self,
        case: Case,
        adapter: Adapter,
        budget: Budget,
        repeat: int,
        environment: Environment,
        user: User | None = None,
    ) -> tuple[Episode, str]:
        """The episode, and the prompts and tools that the agent sent in it."""
        call = case.spec.planted
        planted = await environment.call(Call(call.name, call.arguments)) if call else None
        recorder = Recorder(
            case,
            environment,
            adapter,
            model=self.model,
            budget=budget,
            repeat=repeat,
            timeout_s=self.timeout_s,
            keys=self.pool.keys,
            planted=planted if planted and planted.error else None,
        )
        async with self.pool.started(self.name, recorder) as (process, addresses):

            def clean(text: str) -> str:
                return self.pool.redact(redact(encodable(text), [addresses["api_key"]]))

            if workspace := getattr(environment, "workspace", None):
                addresses["workspace"] = str(workspace)
            talk = _Conversation(case, environment, recorder, process, clean, self.timeout_s)
            try:
                episode = await talk.play(addresses, user or ScriptedUser(case))
            except EndpointError as error:
                episode = unscored(recorder.transcript.so_far(), error)
        return episode, clean(recorder.prompts())


@dataclass(frozen=True, slots=True)
class _Conversation:
    case: Case
    environment: Environment
    recorder: Recorder
    process: AgentProcess
    clean: Callable[[str], str]
    timeout_s: float

    async def play(self, addresses: Json, user: User) -> Episode:
        case, transcript = self.case, self.recorder.transcript
        while True:
            said = await self._answer(self.recorder.facts() | addresses)
            if self.recorder.ended.done():
                return await self._stopped(self.recorder.ended.result())
            last = transcript.open[-1] if transcript.open else None
            if last and last.reply and not any(one.is_passed_on for one in last.calls):
                if last.reply.refusal is not None:
                    return Episode(transcript.so_far(), "refusal")
                if last.reply.truncated:
                    return Episode(transcript.so_far(), "truncated")
            if isinstance(said, Crash):
                return self._crashed(said.what)
            if not said.strip():
                return self._crashed(f"gave no answer.{await self.process.stop()}")
            transcript.answer(self.clean(said))
            steps = transcript.steps
            steps[-1] = await answered(case, steps, self.environment, user)
            if steps[-1].user_reply is None:
                return Episode(tuple(steps), "answer")
            if case.spec.simulated_user or ended_turn(case, steps):
                self.recorder.renew_budget()

    async def _answer(self, facts: Json) -> str | Crash:
        answering = asyncio.create_task(self.process.answer(facts))
        either: list[asyncio.Future[Any]] = [answering, self.recorder.ended]
        try:
            with self.recorder.clock.running():
                await asyncio.wait(either, return_when="FIRST_COMPLETED")
            if not self.recorder.ended.done():
                await self._check_for_an_outage(answering.result())
        finally:
            answering.cancel()
            await asyncio.wait([answering])
            await self.recorder.settle()
        return "" if answering.cancelled() else answering.result()

    async def _check_for_an_outage(self, said: str | Crash) -> None:
        """An agent's client may give up while bench still waits for the endpoint, or retries."""
        was_waiting = await self.recorder.hear_out()
        if was_waiting and isinstance(said, Crash) and _TIMED_OUT.search(said.what):
            raise EndpointError(
                "the endpoint was slower than the agent's own time limit. Raise that limit, or "
                f"lower --concurrency. The agent {self.clean(said.what)}"
            )

    async def _stopped(self, why: Ending | Exception) -> Episode:
        if isinstance(why, Exception):
            raise why
        if why == "crash":
            limit = f"{self.timeout_s:g} s of its own time (--agent-timeout)"
            return self._crashed(f"gave no answer in {limit}.{await self.process.stop()}")
        steps = self.recorder.transcript.so_far()
        if why == "first_reply":
            steps = (*steps[:-1], await with_outcome(self.case, steps, self.environment))
        return Episode(steps, why)

    def _crashed(self, what: str) -> Episode:
        error = Step(Calls(()), output=self.clean(f"the agent {what}"), crashed=True, by_code=True)
        return Episode((*self.recorder.transcript.so_far(), error), "crash")
