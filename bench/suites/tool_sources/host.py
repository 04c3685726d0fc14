"""The process that imports a user's Python tools, to describe them or to serve them over MCP."""

import asyncio
import importlib
import importlib.machinery
import importlib.util
import json
import operator
import os
import queue
import sys
import threading
import traceback
from concurrent.futures import Future
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

from bench.errors import InputError, suggest
from bench.helpers.text import shorten
from bench.records import Json
from bench.suites.tool_sources.functions import PythonTool, tools_in

_Job = tuple[PythonTool, Json, Future[tuple[str, bool]]]


def main(mode: str, target: str, attribute: str, search_path: str) -> None:
    requests, replies = _keep_streams()
    sys.path[:] = dict.fromkeys([*json.loads(search_path), *sys.path])
    sys.argv = [target]  # some modules read their options on import
    try:
        tools = tools_in(_load(target, attribute))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        if mode == "describe":
            json.dump(str(error), replies)
    else:
        if mode == "describe":
            described = [{**tool.definition, "has_code": bool(tool.run)} for tool in tools]
            json.dump(described, replies, default=str)
        else:
            _serve(tools, requests, replies)
    replies.flush()
    os._exit(0)  # without waiting for threads that the user's code started


def _keep_streams() -> tuple[TextIO, TextIO]:
    """Take standard input and output away, so that the user's code cannot disturb them."""
    kept = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return kept


def _load(target: str, attribute: str) -> Any:
    _distrust_bytecode()
    if target.endswith(".py") and not Path(target).is_file():
        nearby = [path.name for path in Path(target).parent.glob("*.py")]
        hint = suggest(Path(target).name, nearby) if nearby else "Correct the path."
        raise InputError(f"there is no file {os.path.normpath(target)}. {hint}")
    try:
        is_file = target.endswith(".py")
        module = _import_file(Path(target)) if is_file else importlib.import_module(target)
    except SystemExit:
        guard = 'Move its script under `if __name__ == "__main__":`.'
        raise InputError(f"exits while being imported. {guard}") from None
    except BaseException as error:
        raise InputError(f"cannot be imported: {_explain(error)}") from None
    try:
        return operator.attrgetter(attribute)(module) if attribute else module
    except AttributeError:
        public = (name for name in vars(module) if not name.startswith("_"))
        raise InputError(f'there is no "{attribute}". {suggest(attribute, public)}') from None


def _distrust_bytecode() -> None:
    """Cached bytecode misses an edit that keeps a file's size and comes in the same second."""
    loader: Any = importlib.machinery.SourceFileLoader
    cached = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        if self.path.startswith((sys.prefix, sys.base_prefix)):
            return cached(self, name)
        return self.source_to_code(self.get_data(self.path), self.path)

    loader.get_code = get_code


def _import_file(path: Path) -> ModuleType:
    """As part of its package, if it has one, so that relative imports work."""
    path = path.resolve()
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    sys.path.insert(0, str(root))
    if root != path.parent:
        parts = path.relative_to(root).with_suffix("").parts
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    name = f"_{path.stem}" if path.stem in sys.modules else path.stem
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _explain(error: BaseException) -> str:
    ours = (sys.prefix, sys.base_prefix, "<", __file__)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(ours)]
    at = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    is_missing = isinstance(error, ModuleNotFoundError)
    fix = "Correct the name, or install it beside bench." if is_missing else "Correct that."
    return f"{type(error).__name__}: {shorten(str(error), 300).rstrip('.')}{at}. {fix}"


def _serve(tools: list[PythonTool], requests: TextIO, replies: TextIO) -> None:
    """Tools run on the thread that imported them, as a module's sqlite3 connection demands."""
    jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()

    def listen() -> None:
        try:
            asyncio.run(_listen(tools, jobs, requests, replies))
        except Exception:
            traceback.print_exc()
        os._exit(0)  # even in the middle of a call

    threading.Thread(target=listen).start()
    with asyncio.Runner() as runner:
        while True:
            tool, arguments, outcome = jobs.get()
            outcome.set_result(tool.outcome(arguments, runner))


async def _listen(
    tools: list[PythonTool], jobs: "queue.SimpleQueue[_Job]", requests: TextIO, replies: TextIO
) -> None:
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    by_name = {tool.definition.get("name"): tool for tool in tools if tool.run}

    async def list_tools(*_: Any) -> types.ListToolsResult:
        listed = [types.Tool(name=str(name), input_schema={"type": "object"}) for name in by_name]
        return types.ListToolsResult(tools=listed)

    async def call_tool(_: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        outcome: Future[tuple[str, bool]] = Future()
        outcome.set_running_or_notify_cancel()
        jobs.put((by_name[request.name], request.arguments or {}, outcome))
        text, failed = await asyncio.wrap_future(outcome)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    server = Server("python", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server(anyio.wrap_file(requests), anyio.wrap_file(replies)) as (read, write):
        await server.run(read, write, server.create_initialization_options())


if __name__ == "__main__":
    main(*sys.argv[1:])
