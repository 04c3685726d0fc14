"""Start workers and talk to them: forked from one server on Linux, and started anew elsewhere."""

import asyncio
import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

from bench.errors import EndpointError
from bench.records import Json
from bench.suites.tool_sources import ToolSource, processes
from bench.suites.tool_sources.processes import ErrorOutput

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork

_MAX_LINE = 2**28


class WorkerLostError(EndpointError):
    """The process ended, or could not start. The message is the last that it printed."""


class Worker:
    """One process, which takes one request at a time."""

    def __init__(
        self,
        streams: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        errors: ErrorOutput,
        kill: Callable[[int | None], Awaitable[None]],
    ) -> None:
        self.is_alive = True
        self._reader, self._writer = streams
        self._errors = errors
        self._kill = kill
        self._pid: int | None = None

    async def ask(self, action: str, within_s: float, /, **given: Any) -> Json:
        """Raises TimeoutError or WorkerLostError, after which the process is gone."""
        if not self.is_alive:
            raise WorkerLostError("")
        try:
            async with asyncio.timeout(within_s):
                self._writer.write(f"{json.dumps([action, given])}\n".encode())
                while "pid" in (reply := json.loads(await self._reader.readline())):
                    self._pid = reply["pid"]
        except (ConnectionError, ValueError):
            await self.stop()
            raise WorkerLostError(self._errors.last_words()) from None
        except TimeoutError:
            await self.stop()
            raise
        except asyncio.CancelledError:
            await self.stop()  # its answer would be taken for that of the next request
            raise
        return dict(reply)

    def last_words(self) -> str:
        """Once it has stopped, a sentence with the last that it printed."""
        return self._errors.last_words()

    async def stop(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self._errors.pipe.close()
            try:
                await self._kill(self._pid)
            finally:
                self._writer.close()


class Launcher(Protocol):
    async def start(self) -> Worker: ...

    async def preload(self, libraries: Json, references: Sequence[str]) -> None:
        """Import ahead what a first worker was seen to need."""

    async def close(self) -> None: ...


def launcher_for(source: ToolSource) -> Launcher:
    return _Forking(source) if CAN_FORK else _Spawning(source)


class _Forking:
    def __init__(self, source: ToolSource) -> None:
        self._source = source
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        command, env = processes.python_command(source, "bench.environments.python.fork_server")
        with theirs:
            self._server = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=env,
                start_new_session=True,
            )

    async def start(self) -> Worker:
        return await self._request("fork")

    async def preload(self, libraries: Json, references: Sequence[str]) -> None:
        built_in = [one for one in references if one.startswith("bench.") and ".py" not in one]
        server = await self._request("preload")
        await server.ask("preload", self._source.start_timeout_s, **libraries, tools=built_in)
        await server.stop()

    async def close(self) -> None:
        self._control.close()
        try:
            await asyncio.to_thread(self._server.wait, 10)
        except subprocess.TimeoutExpired:
            self._server.kill()

    async def _request(self, word: str) -> Worker:
        ours, theirs = socket.socketpair()
        errors = ErrorOutput(self._source)
        with theirs, contextlib.suppress(OSError):  # the first request then finds the worker lost
            socket.send_fds(self._control, [word.encode()], [theirs.fileno(), errors.pipe.fileno()])
        reader, writer = await asyncio.open_connection(sock=ours, limit=_MAX_LINE)

        async def kill(pid: int | None) -> None:
            if pid is not None:
                with contextlib.suppress(OSError):
                    os.killpg(pid, signal.SIGKILL)
                with contextlib.suppress(OSError):
                    self._control.send(str(pid).encode())

        return Worker((reader, writer), errors, kill)


class _Spawning:
    def __init__(self, source: ToolSource) -> None:
        self._source = source

    async def start(self) -> Worker:
        command, env = processes.python_command(self._source, "bench.environments.python.worker")
        errors = ErrorOutput(self._source)
        process = await asyncio.create_subprocess_exec(
            *processes.watched(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors.pipe,
            env=env,
            start_new_session=True,
            limit=_MAX_LINE,
        )
        assert process.stdout and process.stdin

        async def kill(_: int | None) -> None:
            if process.returncode is None:
                processes.kill(process.pid)
            await process.wait()

        return Worker((process.stdout, process.stdin), errors, kill)

    async def preload(self, libraries: Json, references: Sequence[str]) -> None:
        """Each worker imports them itself."""

    async def close(self) -> None:
        """Nothing outlives a worker."""
