"""Run users' code in a process of its own, where it can print, hang or exit without harm."""

import collections
import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.helpers.text import shorten
from bench.suites.tool_sources.source import ToolSource

_WATCHDOG = [sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py"))]
_IS_POSIX = os.name == "posix"


class ErrorOutput:
    """A pipe for a child's standard error, of which only the end is kept."""

    def __init__(self, source: ToolSource) -> None:
        self._source = source
        self._chunks: collections.deque[bytes] = collections.deque(maxlen=32)
        reading, writing = os.pipe()
        self.pipe = os.fdopen(writing, "w")
        self._reader = threading.Thread(target=self._drain, args=(reading,), daemon=True)
        self._reader.start()

    def last_words(self) -> str:
        """A sentence to add to an error, once the child has ended."""
        self.pipe.close()
        self._reader.join(1)
        text = self._source.redact(b"".join(self._chunks.copy()).decode(errors="replace"))
        lines = [line for line in text.splitlines() if line.strip()]
        telling = [line for line in lines[-20:] if "error" in line.lower()] or lines
        return f" It said: {shorten(telling[-1], 300)}" if telling else ""

    def _drain(self, reading: int) -> None:
        with open(reading, "rb", buffering=0) as pipe:
            self._chunks.extend(iter(lambda: pipe.read(4096), b""))


def launch(source: ToolSource) -> tuple[list[str], dict[str, str], str]:
    """A server's command line, the environment to add, and the working folder."""
    command, folder = source.command_line, source.working_folder
    if Path(command[0]).name != command[0] and Path(folder, command[0]).is_dir():
        raise InputError(f"{command[0]} is a folder. Name a file in it.")
    return watched(command), source.environment, folder


def python_command(source: ToolSource, module: str) -> tuple[list[str], dict[str, str]]:
    """The command line and the environment for a module of ours that imports the source."""
    search = [source.cwd or ".", *(str(Path(path).resolve()) for path in (".", *sys.path))]
    # Optimising would remove a check's assertions.
    env = {**os.environ, **source.environment, "PYTHONOPTIMIZE": ""}
    return [sys.executable, "-P", "-m", module, json.dumps(search)], env


def watched(command: list[str], *, with_status: bool = False) -> list[str]:
    """A command that ends, with all that it started, when bench does.

    `with_status`: on POSIX its output ends in a zero byte and its exit status.
    """
    return [*_WATCHDOG, *["--status"] * with_status, *command] if _IS_POSIX else command


def describe_python(source: ToolSource) -> Any:
    command, env = python_command(source, "bench.suites.tool_sources.host")
    folder = source.working_folder
    errors = ErrorOutput(source)
    with (
        errors.pipe,
        subprocess.Popen(
            watched([*command, str(source.python)]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors.pipe,
            env=env,
            cwd=folder,
            start_new_session=True,
        ) as process,
    ):
        try:
            output, _ = process.communicate(timeout=source.start_timeout_s)
        except subprocess.TimeoutExpired:
            raise InputError(
                f"{source.label} was still being imported after {source.start_timeout_s:g} s. "
                'Move its work under `if __name__ == "__main__":`, or raise `start_timeout_s`.'
            ) from None
        finally:
            if process.poll() is None:
                kill(process.pid)
    if not output:
        raise InputError(f"{source.label} ended Python while being imported.{errors.last_words()}")
    described = json.loads(output)
    if isinstance(described, str):
        raise InputError(f"{source.label}: {source.redact(described)}")
    return described


def kill(pid: int) -> None:
    """A process that leads its own group, with the rest of that group."""
    with contextlib.suppress(OSError):
        os.killpg(pid, signal.SIGKILL) if _IS_POSIX else os.kill(pid, signal.SIGTERM)
