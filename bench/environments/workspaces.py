"""The copies of a suite's workspace during a run. None outlives the run, even if it is killed."""

import asyncio
import contextlib
import dataclasses
import itertools
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from bench.environments import janitor
from bench.errors import InputError
from bench.helpers.locations import user_path
from bench.suites.format import Workspace
from bench.suites.workspace import Contents, WorkspaceCopy, survey


class Workspaces:
    def __init__(self, contents: Contents, original: Path, suite_folder: Path) -> None:
        self._contents = contents
        self._original = original
        self._suite_folder = suite_folder
        self._numbers = itertools.count()

    @contextlib.asynccontextmanager
    async def copy(self) -> AsyncIterator[WorkspaceCopy]:
        """Each has the same name, and a path of the same length."""
        parent = self._contents.root.with_name(f"{next(self._numbers):08}")
        try:
            await asyncio.to_thread(self._contents.copy_to, parent / "workspace")
            yield WorkspaceCopy(parent / "workspace", self._original, self._suite_folder)
        finally:
            await asyncio.to_thread(janitor.remove, parent)


@contextlib.asynccontextmanager
async def workspaces_of(workspace: Workspace, suite_folder: Path) -> AsyncIterator[Workspaces]:
    """Copies are made from a snapshot, so that an edit during the run reaches no episode."""
    original = (suite_folder / user_path(workspace.path)).resolve()
    scratch = Path(tempfile.mkdtemp(prefix="bench-")).resolve()
    command = [sys.executable, "-I", "-S", janitor.__file__, str(scratch)]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ):
        try:
            snapshot = await asyncio.to_thread(_snapshot, original, scratch / "start", workspace)
            yield Workspaces(snapshot, original, suite_folder)
        finally:
            janitor.remove(scratch)


def _snapshot(original: Path, target: Path, workspace: Workspace) -> Contents:
    contents = survey(original)
    contents.copy_to(target)
    snapshot = dataclasses.replace(contents, root=target)
    if snapshot.digest() != workspace.fingerprint:
        raise InputError(f"the workspace {original} has changed since it was read. Run again.")
    return snapshot
