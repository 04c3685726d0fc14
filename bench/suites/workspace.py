"""A suite's `workspace` folder: what it holds, and the copies of it in which tools work."""

import contextlib
import hashlib
import os
import re
import shutil
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.helpers.text import digest

MAX_ENTRIES = 20_000
MAX_BYTES = 200_000_000
SHOWN_AS = "/workspace"  # what a model is told in place of a copy's path

_SHOWN = re.compile(rf"(?:(?<=file://)|(?<![\w./~-])){SHOWN_AS}(?![\w-]|\.\w)")


@dataclass(frozen=True, slots=True)
class Contents:
    """Paths start at `root`, and each folder comes before what it holds."""

    root: Path
    folders: list[str]
    files: list[str]
    links: dict[str, str]  # each with its target, as a relative path
    left_out: list[str]  # links that leave the workspace, sockets, pipes and devices

    def digest(self) -> str:
        """Of names, bytes and the right to execute. Times differ between two checkouts."""
        files = []
        for name in self.files:
            with _explained(), (self.root / name).open("rb") as file:
                is_program = bool(os.fstat(file.fileno()).st_mode & stat.S_IXUSR)
                files.append([name, is_program, hashlib.file_digest(file, "sha256").hexdigest()])
        return digest([self.folders, files, self.links])

    def copy_to(self, target: Path) -> None:
        with _explained():
            target.mkdir(parents=True)
            for name in self.folders:
                (target / name).mkdir()
            for name in self.files:
                shutil.copy2(self.root / name, target / name)
            for name, destination in self.links.items():
                (target / name).symlink_to(destination)


def survey(root: Path) -> Contents:
    """No link is followed. Raises InputError as soon as a limit is passed."""
    found = Contents(root.resolve(), [], [], {}, [])
    waiting, entries, size = [""], 0, 0
    with _explained():
        while waiting:
            inside = waiting.pop()
            for entry in sorted(os.scandir(found.root / inside), key=lambda one: one.name):
                name = f"{inside}{entry.name}"
                if entry.is_symlink():
                    _add_link(found, name)
                elif entry.is_dir():
                    found.folders.append(name)
                    waiting.append(f"{name}/")
                elif entry.is_file():
                    found.files.append(name)
                    size += entry.stat().st_size
                else:
                    found.left_out.append(name)
                entries += 1
                if entries > MAX_ENTRIES or size > MAX_BYTES:
                    raise InputError(
                        f"holds more than {MAX_ENTRIES:,} files or {MAX_BYTES // 10**6} MB, and "
                        "each episode gets a copy. Keep only what the tools work on."
                    )
    return found


def _add_link(found: Contents, name: str) -> None:
    """A link that leaves the workspace would let episodes write to one place, so it is dropped."""
    link = found.root / name
    target = Path(os.path.realpath(link))
    if target.is_relative_to(found.root):
        found.links[name] = os.path.relpath(target, link.parent)
    else:
        found.left_out.append(name)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename} cannot be copied: {error.strerror}.") from None


@dataclass(frozen=True, slots=True)
class WorkspaceCopy:
    """Its path differs in each episode, so a model never sees it."""

    path: Path
    original: Path
    suite_folder: Path

    def masked(self, text: str) -> str:
        path = str(self.path)
        for spelling in dict.fromkeys([path.replace("\\", "\\\\"), path, self.path.as_posix()]):
            text = text.replace(spelling, SHOWN_AS)
        return text

    def unmasked(self, value: Any) -> Any:
        """A call's arguments, with the copy's path wherever the model wrote the one it knows."""
        if isinstance(value, str):
            return _SHOWN.sub(lambda _: self.path.as_posix(), value)
        if isinstance(value, list):
            return list(map(self.unmasked, value))
        if isinstance(value, dict):
            return {key: self.unmasked(item) for key, item in value.items()}
        return value

    def working_folder(self, cwd: Path) -> Path:
        """For a source with this `cwd`, which is the suite's folder unless the source names one."""
        return self.path if cwd.resolve() == self.suite_folder else self._moved(cwd.resolve())

    def relocated(self, word: str, cwd: Path) -> str:
        """A word of a command that was written for `cwd`, for a process that starts in the copy.

        A script beside the suite is still found, and a path into the original leads to the copy.
        """
        option, value = re.fullmatch(r"(--[\w-]+=|)(.*)", word, re.DOTALL).groups()  # type: ignore[union-attr]
        path = Path(os.path.normpath(cwd / value))
        is_path = "/" in value or os.sep in value
        if is_path and path.is_relative_to(self.original):
            return f"{option}{self._moved(path)}"
        is_beside = os.path.exists(path) if is_path else os.path.isfile(path)  # noqa: PTH110, PTH113
        if is_beside and not os.path.lexists(self.working_folder(cwd) / value):
            return f"{option}{path}"
        return word

    def _moved(self, path: Path) -> Path:
        is_inside = path.is_relative_to(self.original)
        return self.path / path.relative_to(self.original) if is_inside else path
