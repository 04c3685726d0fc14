"""Call an MCP server's tools."""

import asyncio
import contextlib
import logging

import mcp
from mcp import types

from bench.environments import results
from bench.errors import EndpointError, InputError
from bench.records import Json, Result, failure
from bench.suites.tool_sources.connection import Connection
from bench.suites.tool_sources.frameworks.mcp_servers import text_of
from bench.suites.tool_sources.source import ToolSource

log = logging.getLogger(__name__)


class McpServer:
    """A process takes one call at a time. If it is lost, or too slow, it is started again."""

    def __init__(self, source: ToolSource) -> None:
        self._source = source
        self._connection: Connection | None = None
        self._restarting = asyncio.Lock()
        self._turn = contextlib.nullcontext() if source.url else asyncio.Lock()
        self._lost_for_good = ""

    async def start(self) -> list[Json]:
        """Returns its tools' definitions."""
        self._connection = Connection(self._source)
        return await self._connection.open()

    async def stop(self) -> None:
        if self._connection:
            await self._connection.close()

    async def call(self, name: str, arguments: Json) -> Result:
        async with self._turn:  # the wait for it is no part of the call's time
            return await self._call(name, arguments)

    async def _call(self, name: str, arguments: Json) -> Result:
        source, connection = self._source, await self._connected()
        refused_before = len(connection.refusals)
        try:
            async with asyncio.timeout(source.timeout_s):
                return _result(await connection.call(name, arguments), source)
        except TimeoutError:
            if not source.url:
                await connection.close()  # the only sure way to stop the call
            return results.overdue(source, name)
        except mcp.MCPError as error:
            if error.code != types.CONNECTION_CLOSED and len(connection.refusals) == refused_before:
                return failure("fixable", results.fitted(error.message, source))
        except Exception as error:  # the SDK's own, about a broken stream or an unreadable result
            log.debug("%s: %r", source.label, error)
        await connection.close()
        raise results.lost(source, name, connection.said)

    async def _connected(self) -> Connection:
        async with self._restarting:
            if not (self._lost_for_good or (self._connection and self._connection.client)):
                await self.stop()
                try:
                    await self.start()
                except InputError as error:
                    self._lost_for_good = str(error)
        if self._lost_for_good or self._connection is None:
            raise EndpointError(self._lost_for_good)
        return self._connection


def _result(result: types.CallToolResult, source: ToolSource) -> Result:
    text = results.fitted(text_of(result), source)
    return failure("fixable", text) if result.is_error else Result(text)
