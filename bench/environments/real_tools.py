"""Tools that really run, for the suites that opt in. One `RealTools` serves a whole run."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable
from typing import TYPE_CHECKING, Self

from bench.environments.base import Environment
from bench.environments.simulator import Simulator
from bench.errors import InputError
from bench.records import Call, Result
from bench.suites.case import Case
from bench.suites.tool_sources.source import ToolSource

if TYPE_CHECKING:
    from bench.suites.tool_sources.server import Server


class RealTools:
    """Entering starts each source that opted in, or raises InputError. Leaving stops them all."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._wanted: dict[str, set[str]] = {}
        for case in cases:
            for tool in case.tools:
                if tool.execution:
                    self._wanted.setdefault(tool.execution.address, set()).add(tool.execution.name)
        self._servers: dict[str, Server] = {}

    async def __aenter__(self) -> Self:
        try:
            for address, names in self._wanted.items():
                await self._start(address, names)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(server.stop() for server in self._servers.values()))

    @contextlib.asynccontextmanager
    async def environment(self, case: Case) -> AsyncIterator[Environment]:
        """The tools of one episode."""
        yield _WithRealTools(case, self._servers) if self._wanted else Simulator(case)

    async def _start(self, address: str, names: set[str]) -> None:
        from bench.suites.tool_sources.server import Server  # the MCP SDK is slow to import

        if not address:
            raise InputError(
                f'the tool "{min(names)}" has an `execution` but no source. '
                "Remove that key, and say `execute: true` under `tools_from`."
            )
        source = ToolSource.model_validate_json(address)
        server = self._servers[address] = Server(source)
        if gone := names - {tool["name"] for tool in await server.start()}:
            raise InputError(f'{source.label} no longer has the tool "{min(gone)}". Run again.')


class _WithRealTools(Simulator):
    def __init__(self, case: Case, servers: "dict[str, Server]") -> None:
        super().__init__(case)
        self._servers = servers

    async def call(self, call: Call) -> Result:
        """The suite's rules answer first."""
        execution = next((t.execution for t in self._case.tools if t.name == call.name), None)
        if execution is None:
            return self.run(call)
        server = self._servers[execution.address]
        return self.by_rule(call) or await server.call(execution.name, call.arguments or {})
