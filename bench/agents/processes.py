"""An agent's process in one episode: a Python worker, or a command that runs for each answer."""

import asyncio
import contextlib
import os
import re
import subprocess
from dataclasses import dataclass
from typing import Protocol

from bench.environments.python.launcher import Worker, WorkerLostError
from bench.helpers.text import to_json
from bench.records import Json
from bench.suites.tool_sources import ToolSource, processes
from bench.suites.tool_sources.processes import ErrorOutput

MAX_ANSWER_BYTES = 2**20

_FOR_EVER_S = 10**8  # the episode's clock is the limit
_LONGEST_VARIABLE = 30_000 if os.name == "nt" else 120_000  # bytes; systems refuse more
_STATUS = re.compile(rb"\0(-?\d+)\Z")


@dataclass(frozen=True, slots=True)
class Crash:
    what: str  # completes "the agent ..."


class AgentProcess(Protocol):
    async def answer(self, facts: Json) -> str | Crash: ...

    async def stop(self) -> str:
        """End it with all that it started. Returns a sentence with the last that it printed."""


class PythonAgent:
    def __init__(self, worker: Worker, reference: str) -> None:
        self._worker = worker
        self._reference = reference

    async def answer(self, facts: Json) -> str | Crash:
        facts = {name: value for name, value in facts.items() if name != "tools"}
        given = {"reference": self._reference, "facts": facts}
        try:
            reply = await self._worker.ask(
                "perform", _FOR_EVER_S, function="bench.agents.session:answer", arguments=given
            )
        except WorkerLostError as said:
            return Crash(f"ended its process without an answer.{said}")
        return Crash(reply["fault"]) if "fault" in reply else str(reply["value"])

    async def stop(self) -> str:
        await self._worker.stop()
        return await asyncio.to_thread(self._worker.last_words)


class CommandAgent:
    def __init__(self, source: ToolSource, environment: dict[str, str]) -> None:
        self._source = source
        self._environment = environment
        self._last_words = ""

    async def answer(self, facts: Json) -> str | Crash:
        errors = ErrorOutput(self._source)
        try:
            status, output = await self._run(facts, errors)
        except OSError as error:
            return Crash(f"could not be started: {error.strerror}.")
        finally:
            self._last_words = await asyncio.to_thread(errors.last_words)
        if len(output) > MAX_ANSWER_BYTES:
            return Crash(f"printed over {MAX_ANSWER_BYTES // 2**20} MB. Print only the answer.")
        if status != 0:
            how = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
            return Crash(f"{how}.{self._last_words}")
        return output.decode(errors="replace").removeprefix("\ufeff").strip()

    async def stop(self) -> str:
        return self._last_words

    async def _run(self, facts: Json, errors: ErrorOutput) -> tuple[int, bytes]:
        process = await asyncio.create_subprocess_exec(
            *processes.watched(self._source.words, with_status=True),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors.pipe,
            env=self._environment | _variables(facts),
            cwd=self._source.cwd,
            start_new_session=True,
        )
        assert process.stdout
        output = bytearray()
        try:
            while len(output) <= MAX_ANSWER_BYTES and (part := await process.stdout.read(2**16)):
                output += part
            if len(output) <= MAX_ANSWER_BYTES:
                await process.wait()
        finally:
            if process.returncode is None:
                processes.kill(process.pid)
                with contextlib.suppress(TimeoutError):  # a daemon may hold its output open
                    await asyncio.wait_for(process.communicate(), 5)
        if reported := _STATUS.search(output):
            return int(reported[1]), bytes(output[: reported.start()])
        return process.returncode or 0, bytes(output)


def _variables(facts: Json) -> dict[str, str]:
    """`BENCH_USER` and the like. A fact that is too long is only at `BENCH_EPISODE_URL/session`."""
    texts = {
        f"BENCH_{name.upper()}": value if isinstance(value, str) else to_json(value)
        for name, value in facts.items()
    }
    return {
        name: text
        for name, text in texts.items()
        if "\0" not in text and len(text.encode(errors="replace")) <= _LONGEST_VARIABLE
    }
