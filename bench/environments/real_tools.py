"""Tools that really run, for the suites that opt in. One `RealTools` serves a whole run."""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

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

    def __bool__(self) -> bool:
        return bool(self._wanted)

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

    async def run(self, call: Call, case: Case, simulator: Simulator) -> Result:
        """The suite's rules answer first. Raises EndpointError if the tool's process is lost."""
        execution = next((tool.execution for tool in case.tools if tool.name == call.name), None)
        if execution is None:
            return simulator.run(call)
        server = self._servers[execution.address]
        return simulator.by_rule(call) or await server.call(execution.name, call.arguments or {})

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
