"""`--task` and `--failed`: choose single tasks of the suites."""

import fnmatch
import logging
import shlex
from collections.abc import Sequence
from pathlib import Path

from bench.adapters import profiles
from bench.errors import InputError, suggest
from bench.helpers.text import plural, shorten
from bench.runs.options import Options
from bench.store import run_folder
from bench.store.latest import run_path
from bench.suites.case import Case

TaskName = tuple[str, str]  # the suite's name, and the task's id

log = logging.getLogger(__name__)


def described(options: Options) -> str:
    """The selection as it was asked for. Empty if there is none."""
    words = [word for pattern in options.task for word in ("--task", pattern)]
    if options.failed:
        words += ["--failed", run_path(options.failed).name]  # `runs/latest` will move on
    return shlex.join(words)


def with_suites_of_failed_run(options: Options) -> Options:
    """Models are never taken from a run: its folder must not decide where a key is sent."""
    if not options.failed:
        return options
    folder = run_path(options.failed)
    manifest = run_folder.read_manifest(folder)
    if not options.model and list(manifest.models) != [profiles.EMBEDDED]:
        used = " ".join(f"--model {shlex.quote(label)}" for label in manifest.models)
        raise InputError(f"--failed chooses the tasks, but not the model. That run had {used}.")
    if options.suite:
        return options
    suites = tuple(
        str((folder / source).resolve()) if source.startswith(".") else source
        for source in manifest.sources.values()
    )
    return options.model_copy(update={"suite": suites})


def selected(everything: list[Case], cases: list[Case], options: Options) -> list[Case]:
    """Those of `cases` that fit one of the patterns and failed in the run, in their order."""
    if options.task:
        named = {name for pattern in options.task for name in _named(pattern, everything)}
        cases = [case for case in cases if _name(case) in named]
    if options.failed:
        failed = _failed(run_path(options.failed), options.out, everything)
        cases = [case for case in cases if _name(case) in failed]
    if not cases:
        given = " and ".join(
            f"--{one}" for one in ("tag", "task", "failed") if getattr(options, one)
        )
        raise InputError(f"no task is chosen by {given} together. Drop one of them.")
    return cases


def _name(case: Case) -> TaskName:
    return case.suite, case.spec.id


def _named(pattern: str, cases: Sequence[Case]) -> set[TaskName]:
    """An id may itself hold a comma or a bracket, so the plain reading comes first."""
    names = [_name(case) for case in cases]
    for fits in (str.__eq__, fnmatch.fnmatchcase):
        if found := {n for n in names if fits(n[1], pattern) or fits("/".join(n), pattern)}:
            return found
    if "," in pattern and (parts := list(filter(None, map(str.strip, pattern.split(","))))):
        return {name for part in parts for name in _named(part, cases)}
    known = ["/".join(name) if "/" in pattern else name[1] for name in names]
    raise InputError(f'no task matches "{pattern}". {suggest(pattern, known)}')


def _failed(folder: Path, out: Path | None, cases: Sequence[Case]) -> set[TaskName]:
    manifest = run_folder.read_manifest(folder)
    if out and run_path(out).resolve() == folder.resolve():
        if not manifest.selection:
            raise InputError(f"--failed reads {folder}, so --out must name another folder.")
        # A `--failed runs/latest` that is resumed finds itself there.
        return {(suite, id) for suite, ids in manifest.selected.items() for id in ids}
    rows = run_folder.RunReader(folder).rows(["suite", "task_id", "success"])
    failed = {(suite, id) for suite, id, success in rows if success == 0}
    unscored = {(suite, id) for suite, id, success in rows if success is None} - failed
    aside = f"{plural(len(unscored), 'task')} went unscored there: resume that run for those."
    if not failed:
        said = f"no task failed in {folder}, so there is nothing to run."
        raise InputError(f"{said} {aside}" if unscored else said)
    present = set(map(_name, cases))
    gone = shorten(", ".join(sorted("/".join(name) for name in failed - present)), 200)
    if not failed & present:
        raise InputError(f"the tasks that failed in {folder} are not in --suite: {gone}")
    if gone:
        log.warning("These tasks failed in %s, but are not in --suite: %s", folder, gone)
    if unscored:
        log.warning("--failed takes only scored failures. %s", aside)
    return failed
