"""Find what a suite's world is made of: its workspace, its setup, and its checks."""

import contextlib
import fnmatch
import logging
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from bench.errors import InputError, suggest
from bench.helpers.locations import user_path
from bench.helpers.text import plural
from bench.helpers.yamlfile import MistakeAt, Place
from bench.suites.format import Function, SuiteSpec, TaskSpec, ToolSpec, Turn, Workspace
from bench.suites.named_functions import FunctionFinder
from bench.suites.workspace import WorkspaceCopy, survey

_Turn = TypeVar("_Turn", TaskSpec, Turn)

log = logging.getLogger(__name__)


@contextlib.contextmanager
def _at(place: Place) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise MistakeAt(place, str(error)) from None


@contextlib.contextmanager
def trial_copy(workspace: Workspace, folder: Path) -> Iterator[tuple[Workspace, WorkspaceCopy]]:
    """The workspace with its fingerprint, and a copy in which sources can list their tools."""
    root = (folder / user_path(workspace.path)).resolve()
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        with _at(["workspace"]):
            _check_folder(workspace.path, root, folder)
            contents = survey(root)
            copy = WorkspaceCopy(Path(scratch).resolve() / "workspace", root, folder)
            contents.copy_to(copy.path)
            found = workspace.model_copy(update={"fingerprint": contents.digest()})
        if contents.left_out:
            log.warning(
                "The workspace's copies lack %s, such as %s: links that leave it are not followed.",
                plural(len(contents.left_out), "file"),
                contents.left_out[0],
            )
        yield found, copy


def _check_folder(written: str, root: Path, folder: Path) -> None:
    if root.is_file():
        raise InputError(f"{written} is a file. Name the folder that holds it.")
    if not root.is_dir():
        nearby = [path.name for path in root.parent.glob("*") if path.is_dir()]
        hint = suggest(root.name, nearby) if nearby else "Paths start at the suite's folder."
        raise InputError(f"there is no folder {written}. {hint}")
    if folder.is_relative_to(root):
        raise InputError(
            "holds the suite itself, so a model could read what is expected. "
            "Move the files that the tools work on into a folder of their own."
        )


def marked_read_only(tools: Sequence[ToolSpec], patterns: Sequence[str]) -> tuple[ToolSpec, ...]:
    names = [tool.name for tool in tools]
    marked = set()
    for pattern in patterns:
        if not (found := [n for n in names if n == pattern or fnmatch.fnmatchcase(n, pattern)]):
            raise MistakeAt(
                ["read_only"], f'no tool is named "{pattern}". {suggest(pattern, names)}'
            )
        marked.update(found)
    return tuple(t.model_copy(update={"read_only": True}) if t.name in marked else t for t in tools)


def with_functions(suite: SuiteSpec, folder: Path) -> SuiteSpec:
    """Each function that the suite names is found, and given its fingerprint."""
    has_checks = any(expect.check for task in suite.tasks for expect in task.expects)
    if not (has_checks or suite.workspace or suite.setup or suite.teardown):
        return suite
    finder = FunctionFinder(folder)

    def found(function: Function, place: Place, leading: int) -> Function:
        with _at(place):
            fingerprint = finder.fingerprint(function.function)
            finder.check_arguments(function.function, leading, function.arguments)
        return function.model_copy(update={"fingerprint": fingerprint})

    def turn_of(turn: _Turn, place: Place) -> _Turn:
        if turn.expect.check is None:
            return turn
        check = found(turn.expect.check, [*place, "expect", "check"], leading=1)
        return turn.model_copy(update={"expect": turn.expect.model_copy(update={"check": check})})

    def task_of(task: TaskSpec, place: Place) -> TaskSpec:
        task = turn_of(task, place)
        later = tuple(turn_of(one, [*place, "then", n]) for n, one in enumerate(task.then))
        return task.model_copy(update={"then": later}) if later else task

    named = {key: getattr(suite, key) for key in ("setup", "teardown")}
    changes = {key: found(one, [key], leading=2) for key, one in named.items() if one}
    tasks = tuple(task_of(task, ["tasks", index]) for index, task in enumerate(suite.tasks))
    return suite.model_copy(update={**changes, "tasks": tasks, "folder": str(folder)})
