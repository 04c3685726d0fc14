"""Give each episode a world of its own, for the suites that run real tools or checks."""

import asyncio
import contextlib
import functools
import logging
import os
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bench.environments import results
from bench.environments.base import Environment
from bench.environments.python.launcher import Launcher, launcher_for
from bench.environments.python.process import PythonProcess
from bench.environments.simulator import Simulator
from bench.environments.workspaces import Workspaces, workspaces_of
from bench.environments.world import CallTool, World
from bench.errors import EndpointError, InputError
from bench.suites.case import Case
from bench.suites.format import Function
from bench.suites.tool_sources import ToolSource
from bench.suites.workspace import WorkspaceCopy

log = logging.getLogger(__name__)


class RealTools:
    """Serves a whole run. Entering tries each suite's world once, or raises InputError."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._cases: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
            if needs_a_world(case):
                self._cases[_world_id(case)].append(case)
        self._makers: dict[str, _WorldMaker] = {}
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            for key, cases in self._cases.items():
                self._makers[key] = _WorldMaker(cases)
                await self._makers[key].prepare(stack)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def serves(self, case: Case) -> bool:
        """Whether the task's episodes get a world, and not a simulation."""
        return bool(self._makers) and needs_a_world(case) and _world_id(case) in self._makers

    @contextlib.asynccontextmanager
    async def environment(self, case: Case) -> AsyncIterator[Environment]:
        """The tools of one episode. Raises EndpointError if its world cannot be made."""
        if not self.serves(case):
            yield Simulator(case)
            return
        async with contextlib.AsyncExitStack() as stack:
            try:
                world = await self._makers[_world_id(case)].make(case, stack)
            except InputError as error:
                raise EndpointError(str(error)) from None
            yield world


def needs_a_world(case: Case) -> bool:
    return case.runs_for_real or any(expect.check for expect in case.spec.expects)


def _world_id(case: Case) -> str:
    """Tasks and variants with the same sources, workspace and setup are made in the same way."""
    addresses = {tool.execution.address for tool in case.tools if tool.execution}
    return repr((case.world, sorted(addresses)))


@dataclass(frozen=True, slots=True)
class _PythonGroup:
    """Python sources that can live in one process, by address."""

    home: ToolSource
    sources: dict[str, ToolSource]
    launcher: Launcher

    def process(self, copy: WorkspaceCopy | None) -> PythonProcess:
        home, sources = self.home.working_in(copy), list(self.sources.values())
        return PythonProcess(self.launcher, home, sources)


class _WorldMaker:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._spec = spec = cases[0].world
        self._wanted: dict[str, set[str]] = defaultdict(set)
        self._writing: set[str] = set()  # addresses with a tool that is not read-only
        for tool in (tool for case in cases for tool in case.tools):
            if tool.execution:
                self._wanted[tool.execution.address].add(tool.execution.name)
                self._writing.update([] if tool.read_only else [tool.execution.address])
        if "" in self._wanted:
            raise InputError(
                f'the tool "{min(self._wanted[""])}" has an `execution` but no source. '
                "Remove that key, and say `execute: true` under `tools_from`."
            )
        self._sources = {one: ToolSource.model_validate_json(one) for one in self._wanted}
        checks = (expect.check for case in cases for expect in case.spec.expects)
        named = {f.function: f for f in (spec.setup, spec.teardown, *checks) if f}
        self._functions: list[Function] = list(map(spec.located, named.values()))
        self._workspaces: Workspaces | None = None
        self._groups: list[_PythonGroup] = []  # the first also runs `_functions`
        self._shared: dict[str, CallTool] = {}
        # Many servers that start at once would each be slow enough to be taken for dead.
        self._starting = asyncio.Semaphore(os.cpu_count() or 1)

    async def prepare(self, run: contextlib.AsyncExitStack) -> None:
        if workspace := self._spec.workspace:
            folder = Path(self._spec.folder)
            self._workspaces = await run.enter_async_context(workspaces_of(workspace, folder))
        self._groups = self._grouped(run, shared=False)
        async with contextlib.AsyncExitStack() as trial:
            copy = await self._copy(trial)
            for index, group in enumerate(self._groups):
                await self._rehearse(group, copy, [] if index else self._functions)
            await self._servers(trial, copy, {}, shared=False)
        if any(source.shared for source in self._sources.values()):
            copy = await self._copy(run)
            self._shared = await self._servers(run, copy, {}, shared=True)
            for group in self._grouped(run, shared=True):
                await self._rehearse(group, copy, [])
                process = group.process(copy)  # it starts with its first call
                run.push_async_callback(process.stop)
                self._shared |= _callers(group, process, copy)
        self._warn_of_shared_state()

    async def make(self, case: Case, episode: contextlib.AsyncExitStack) -> World:
        spec, copy = self._spec, await self._copy(episode)
        processes = [group.process(copy) for group in self._groups]
        callers, variables = dict(self._shared), {}
        for group, process in zip(self._groups, processes, strict=True):
            episode.push_async_callback(process.stop)
            async with self._starting:
                await process.start()
            if process is processes[0] and self._functions:
                setup, teardown = (f and spec.located(f) for f in (spec.setup, spec.teardown))
                variables = await process.set_up(setup, teardown, case.spec.state)
            async with self._starting:
                await process.import_tools()
            callers |= _callers(group, process, copy)
        callers |= await self._servers(episode, copy, variables, shared=False)
        return World(case, callers, processes[0] if self._functions else None, copy)

    async def _copy(self, stack: contextlib.AsyncExitStack) -> WorkspaceCopy | None:
        return (
            await stack.enter_async_context(self._workspaces.copy()) if self._workspaces else None
        )

    def _grouped(self, run: contextlib.AsyncExitStack, *, shared: bool) -> list[_PythonGroup]:
        alike: dict[str, dict[str, ToolSource]] = defaultdict(dict)
        for address, source in self._sources.items():
            if source.python and source.shared == shared:
                alike[repr((source.cwd, source.env))][address] = source
        homes = [(next(iter(sources.values())), sources) for sources in alike.values()]
        if self._functions and not (homes or shared):
            homes = [(ToolSource(python=self._functions[0].function, cwd=self._spec.folder), {})]
        groups = []
        for home, sources in homes:
            groups.append(_PythonGroup(home, sources, launcher_for(home)))
            run.push_async_callback(groups[-1].launcher.close)
        return groups

    async def _rehearse(
        self, group: _PythonGroup, copy: WorkspaceCopy | None, functions: Sequence[Function]
    ) -> None:
        wanted = {str(source.python): self._wanted[one] for one, source in group.sources.items()}
        await group.process(copy).rehearse(functions, wanted)

    async def _servers(
        self,
        stack: contextlib.AsyncExitStack,
        copy: WorkspaceCopy | None,
        variables: dict[str, str],
        *,
        shared: bool,
    ) -> dict[str, CallTool]:
        callers: dict[str, CallTool] = {}
        for address, source in self._sources.items():
            if source.python or source.shared != shared:
                continue
            from bench.environments.mcp_server import McpServer  # the MCP SDK is slow to import

            server = McpServer(source.working_in(copy, variables))
            stack.push_async_callback(server.stop)
            async with self._starting:
                listed = await server.start()
            results.require_tools(source, self._wanted[address], (tool["name"] for tool in listed))
            callers[address] = server.call
        return callers

    def _warn_of_shared_state(self) -> None:
        for address, source in self._sources.items():
            if address in self._writing and (
                source.shared or (source.url and not self._spec.setup)
            ):
                fix = "Reset it in a `setup` function" if source.url else "Remove `shared`"
                log.warning(
                    "All episodes share %s, so each can see what another changed. "
                    "%s, or list its tools under `read_only` if they change nothing.",
                    source.label,
                    fix,
                )


def _callers(
    group: _PythonGroup, process: PythonProcess, copy: WorkspaceCopy | None
) -> dict[str, CallTool]:
    return {
        address: functools.partial(process.call, source.working_in(copy))
        for address, source in group.sources.items()
    }
