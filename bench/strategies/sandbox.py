"""Run a model's Python in Monty, an interpreter that has no access to the host.

Each program gets a worker process of its own. Variables pass from one program to the next as a
dump of the interpreter, so no process waits while the model thinks.
"""

import asyncio
import contextlib
import os
import re
import signal
from collections.abc import Awaitable, Callable, Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pydantic_monty as monty

from bench.errors import EndpointError
from bench.helpers.literals import bounded_json
from bench.helpers.text import encodable, shorten
from bench.records import Json

MAX_SECONDS = 3.0  # of the program's own running; waiting for a tool does not count
MAX_MEGABYTES = 64
MAX_DEPTH = 200
MAX_CALLS = 128
MAX_OUTPUT = 20_000  # characters
_MAX_PAUSES = 10_000  # calls, look-ups of undefined names, and attempts to reach the host
_FLOOD = 20  # times the output limit, at which a program is stopped
_MAX_ERROR = 4000

# Nothing may differ from one run to the next, or a cached reply would not be found again.
_POLICY: monty.OSPolicy = {"datetime": "call_host", "sleep": "zero", "random_start": {"seed": 0}}
# Monty makes a list of a generator expression, so `next(x for x in xs)` needs help.
_PRELUDE = """
_list = list
def next(items, *default):
    for item in items:
        return items.pop(0) if isinstance(items, _list) else item
    if default:
        return default[0]
    raise StopIteration
"""
_FILE_NAME = re.compile(r'File "<python-input-\d+>", ')  # numbered, so no two errors would be alike
_OUR_LIMIT = "That is a limit of this sandbox, not of Python. Write it another way."
_UNDONE = "Variables are as they were before this program."


@dataclass(frozen=True, slots=True)
class Invocation:
    """A call to a function that the program has not defined."""

    name: str
    positional: tuple[Any, ...]
    keywords: Json


@dataclass(frozen=True, slots=True)
class Finished:
    printed: str
    error: str | None = None
    is_syntax_error: bool = False


Response = monty.ExternalSettledResult


class _Stopped(Exception):
    """The program met a limit. The message is for the model."""


class Sandbox:
    """The interpreter of one episode."""

    def __init__(self) -> None:
        self.output_limit = MAX_OUTPUT
        self._saved: bytes | None = None

    async def run(
        self,
        code: str,
        functions: Collection[str],
        respond: Callable[[Invocation], Awaitable[Response]],
    ) -> Finished:
        """`respond` answers each undefined function that is called, in `functions` or not."""
        program = self._program(encodable(code), functions)
        # A thread of its own: in a shared pool, programs that spin would hold up the others.
        # Monty's async client is no way out, as its threads can abort Python while that exits.
        thread = ThreadPoolExecutor(1, "bench-sandbox")
        try:
            event = await asyncio.wrap_future(thread.submit(next, program))
            while isinstance(event, Invocation):
                response = await respond(event)
                event = await asyncio.wrap_future(thread.submit(program.send, response))
            return event
        finally:
            thread.submit(program.close)
            thread.shutdown(wait=False)

    def _program(
        self, code: str, functions: Collection[str]
    ) -> Generator[Invocation | Finished, Response, None]:
        with contextlib.ExitStack() as stack:
            session = self._open(stack, functions)
            output = _Output(self, session.worker_pid)
            try:
                finished = yield from _execute(session, code, functions, output)
                self._saved = _dump(session)
            except _Stopped as stop:
                finished = Finished(output.text if output.is_cut else "", f"{stop} {_UNDONE}")
        yield finished

    def _open(self, stack: contextlib.ExitStack, functions: Collection[str]) -> monty.MontySession:
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": MAX_SECONDS,
            "max_memory": MAX_MEGABYTES << 20,
            "max_recursion_depth": MAX_DEPTH,
            "max_suspensions": _MAX_PAUSES,
        }
        try:
            pool = stack.enter_context(monty.Monty(min_processes=0, max_processes=1))
            session = stack.enter_context(pool.checkout(limits=limits, os_policy=_POLICY))
            if self._saved is None:
                session.feed_run(_PRELUDE)
                # Bound as variables, so that a tool named `sum` hides the built-in function.
                inputs = {f"_tool_{name}": _named(name) for name in functions}
                session.feed_run("\n".join(f"{n} = _tool_{n}" for n in functions), inputs=inputs)
            else:
                session.load_session(self._saved)
        except (monty.MontyError, OSError, RuntimeError) as error:
            raise EndpointError(f"the sandbox did not start: {shorten(str(error), 200)}") from None
        return session


class _Output:
    """What a program prints, up to the limit."""

    def __init__(self, sandbox: Sandbox, worker: int | None) -> None:
        self._sandbox = sandbox
        self._worker = worker
        self._pieces: list[str] = []
        self._length = 0
        self.is_flood = False

    def write(self, _stream: str, text: str) -> None:
        if self.is_flood:
            return
        self._length += len(text)
        self._pieces.append(text)
        if self._length > _FLOOD * self.limit:
            self.is_flood = True
            if self._worker is not None:  # an exception here would not stop the program
                with contextlib.suppress(OSError):
                    os.kill(self._worker, signal.SIGTERM)

    @property
    def limit(self) -> int:
        return self._sandbox.output_limit

    @property
    def is_cut(self) -> bool:
        return self._length > self.limit

    @property
    def text(self) -> str:
        kept = "".join(self._pieces)[: self.limit].rstrip()
        return f"{kept}\n[Output cut at {self.limit:,} characters.]" if self.is_cut else kept


def _execute(
    session: monty.MontySession, code: str, functions: Collection[str], output: _Output
) -> Generator[Invocation, Response, Finished]:
    calls = 0
    try:
        paused = session.feed_start(code, print_callback=output.write)
        while not isinstance(paused, monty.MontyComplete):
            if isinstance(paused, monty.NameLookupSnapshot):
                name = paused.variable_name
                paused = paused.resume(value=_named(name)) if name in functions else paused.resume()
            elif isinstance(paused, monty.FutureSnapshot):
                raise _Stopped("RuntimeError: the program waits for something that never comes.")
            elif paused.is_os_function:
                paused = paused.resume_not_handled()
            elif (calls := calls + 1) > MAX_CALLS:
                raise _Stopped(f"RuntimeError: a program may make at most {MAX_CALLS} calls.")
            else:
                invocation = Invocation(paused.function_name, paused.args, paused.kwargs)
                paused = paused.resume((yield invocation))
        # As in a notebook, the value of a last expression is shown.
        with contextlib.suppress(ValueError):
            if (value := paused.output) is not None:
                shown = value if isinstance(value, str) else bounded_json(value, output.limit)
                output.write("stdout", shown[: output.limit + 1])
        finished = Finished(output.text)
    except monty.MontyError as error:
        if not output.is_flood:
            return Finished(output.text, _explain(error), _is_syntax(error) and not calls)
    if output.is_flood:
        raise _Stopped("RuntimeError: the program printed too much, and was stopped.")
    return finished


def _is_syntax(error: monty.MontyError) -> bool:
    return isinstance(error, monty.MontySyntaxError)


def _explain(error: monty.MontyError) -> str:
    """Raises `_Stopped` for a limit, in our own words: Monty's hold measurements, which vary."""
    cause = error.exception()
    is_crash = isinstance(error, monty.MontyCrashedError)
    is_late = isinstance(cause, TimeoutError) and "time limit exceeded" in str(cause)
    if is_late or getattr(error, "timed_out", False):
        raise _Stopped(
            f"TimeoutError: the program ran for over {MAX_SECONDS:g} s, and was stopped."
        )
    if isinstance(cause, MemoryError):
        raise _out_of_memory()
    if is_crash or not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
        raise _Stopped("RuntimeError: the program crashed the sandbox.")
    text, message = error.display("traceback"), error.display("type-msg")
    frames = _FILE_NAME.sub("", text.removesuffix(message)) if text.endswith(message) else ""
    if len(frames) > _MAX_ERROR:
        frames = f"{frames[: _MAX_ERROR // 2]}\n...\n{frames[-_MAX_ERROR // 2 :]}"
    lacks = isinstance(cause, NotImplementedError | ImportError) or "Monty does not" in message
    return frames + message[:MAX_OUTPUT] + (f"\n{_OUR_LIMIT}" if lacks else "")


def _dump(session: monty.MontySession) -> bytes:
    try:
        return session.dump()
    except monty.MontyError:
        raise _out_of_memory() from None


def _out_of_memory() -> _Stopped:
    return _Stopped(f"MemoryError: the program needs over {MAX_MEGABYTES} MB, and was stopped.")


def _named(name: str) -> Callable[[], None]:
    """Monty takes a host function by its name alone, and pauses when the program calls it."""

    def function() -> None: ...

    function.__name__ = name
    return function
