"""Results go to standard output; progress, warnings and errors to standard error."""

import logging
import shlex
import subprocess
import sys

from bench.helpers.text import printable


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def show_log() -> None:
    logger = logging.getLogger("bench")
    logger.handlers = [_Handler()]
    logger.setLevel(logging.INFO)


def suggest_commands(commands: dict[str, list[str]]) -> None:
    """Each on a line of its own, never wrapped, so that it can be copied."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    for purpose, words in commands.items():
        print(printable(f"{purpose}\n  {join(['bench', *words])}"))
