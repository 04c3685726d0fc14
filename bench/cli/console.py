"""Results go to standard output; progress, warnings and errors to standard error."""

import contextlib
import logging
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from bench.errors import InputError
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
    for purpose, words in commands.items():
        print(printable(f"{purpose}\n  {shlex.join(['bench', *words])}"))


@contextlib.contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that the user named for output."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Name another file.") from None
