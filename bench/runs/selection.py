"""Choose the tasks of a run: by tag, id, failure and number, or for a first look."""

import fnmatch
import itertools
import logging
import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bench.adapters import profiles
from bench.errors import InputError, suggest
from bench.helpers.text import digest, plural, shorten
from bench.runs.options import Options
from bench.store import run_folder
from bench.store.latest import run_path
from bench.suites.case import Case
from bench.suites.format import MISSING_TOOL, SuiteSpec
from bench.suites.probes import MARK, source_of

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


def selected(everything: list[Case], options: Options) -> list[Case]:
    """Those that have one of the tags, fit one of the patterns and failed in the run, in order."""
    cases = _tagged(everything, options.tag)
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


def sampled(cases: Sequence[Case], limit: int) -> list[Case]:
    """So many of the suites' own tasks, with those of their probes that are among `cases`.

    Each kind comes in turn, in an order fixed by id, so a larger sample holds a smaller one.
    """
    kinds = _by_kind(_own(cases) or cases)
    shuffled = [sorted(kind, key=lambda case: digest(case.spec.id)) for kind in kinds]
    in_turn = (case for row in itertools.zip_longest(*shuffled) for case in row if case)
    chosen = set(map(_name, itertools.islice(in_turn, limit)))
    if len(chosen) == len(_own(cases)):  # nothing was cut, so a probe needs no task beside it
        return list(cases)
    return [case for case in cases if chosen & {_name(case), _source(case)}]


def cut_down(suites: Sequence[SuiteSpec], cases: Sequence[Case]) -> list[SuiteSpec]:
    """Each suite or variant with just the tasks that `cases` name, unless that leaves it none."""
    names = set(map(_name, cases))
    return [
        suite.model_copy(update={"tasks": tasks})
        for suite in suites
        if (tasks := tuple(task for task in suite.tasks if (suite.name, task.id) in names))
    ]


def for_a_first_look(cases: Sequence[Case]) -> list[Case]:
    """The first task of each kind. A planted error leads, since it gives every score at once."""
    firsts = [kind[0] for kind in _by_kind(_own(cases) or cases)]
    probes = [case for case in cases if case.spec.probe]
    planted = [case for case in cases if case.spec.planted and case.spec.expect.calls]
    lead = planted[:1]
    if lead and lead[0].spec.probe:
        lead[:0] = [case for case in cases if _name(case) == _source(lead[0])]
    # Last, since a local server has to read the other tools' prompt anew.
    sources = set(map(_name, firsts))
    last = [one for one in probes if one.spec.probe == MISSING_TOOL and _source(one) in sources]
    return list({_name(case): case for case in (*lead, *firsts, *last[:1])}.values())


def least_for_every_score(cases: Sequence[Case]) -> int:
    """How many tasks of a first look are played, whatever its deadline."""
    return 2 if cases[1:] and cases[1].spec.probe and cases[1].spec.planted else 1


def _own(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if not case.spec.probe]


def _by_kind(cases: Sequence[Case]) -> list[list[Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.suite, case.spec.tags[:1], case.spec.probe].append(case)
    return list(groups.values())


def _tagged(cases: list[Case], tags: Sequence[str]) -> list[Case]:
    known = dict.fromkeys(tag for case in cases for tag in case.spec.tags)
    for tag in tags:
        if tag not in known:
            raise InputError(f'no task has the tag "{tag}". {suggest(tag, known)}')
    return [case for case in cases if not tags or set(tags) & set(case.spec.tags)]


def _source(case: Case) -> TaskName:
    return case.suite, source_of(case.spec)


def _name(case: Case) -> TaskName:
    return case.suite, case.spec.id


def _named(pattern: str, cases: Sequence[Case]) -> set[TaskName]:
    """An id may itself hold a comma or a bracket, so the plain reading comes first."""
    names = [_name(case) for case in cases if MARK in pattern or not case.spec.probe]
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
    present = set(map(_name, cases))
    # An edit of its task may have done away with a probe, and some commands play none.
    probes = {(s["name"], t["id"]) for s in manifest.suites for t in s["tasks"] if "probe" in t}
    rows = [row for row in rows if row[:2] in present or row[:2] not in probes]
    failed = {(suite, id) for suite, id, success in rows if success == 0}
    unscored = {(suite, id) for suite, id, success in rows if success is None} - failed
    aside = f"{plural(len(unscored), 'task')} went unscored there: resume that run for those."
    if not failed:
        said = f"no task failed in {folder}, so there is nothing to run."
        raise InputError(f"{said} {aside}" if unscored else said)
    gone = shorten(", ".join(sorted("/".join(name) for name in failed - present)), 200)
    if not failed & present:
        raise InputError(f"the tasks that failed in {folder} are not in --suite: {gone}")
    if gone:
        log.warning("These tasks failed in %s, but are not in --suite: %s", folder, gone)
    if unscored:
        log.warning("--failed takes only scored failures. %s", aside)
    return failed
