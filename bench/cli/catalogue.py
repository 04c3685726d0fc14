"""`bench list`: print the suites, strategies, factors, profiles and runs."""

from collections.abc import Callable
from pathlib import Path

from bench.errors import InputError
from bench.helpers.text import plural


def list_all() -> None:
    """List the suites, strategies, factors, model profiles and runs."""
    from rich.console import Console

    from bench.reporting.render.terminal import plain, show, table

    console = Console(highlight=False)
    for title, entries in _catalogue().items():
        listing = table("", "")
        for name, about in entries.items():
            listing.add_row(plain(f"  {name} "), plain(about))
        show(console, plain(title if entries else f"{title}: none yet", "bold"))
        if entries:
            show(console, listing)
        console.print()


def _catalogue() -> dict[str, dict[str, str]]:
    from bench.ablation import factors
    from bench.adapters.profiles import Profile, available_profiles
    from bench.helpers import yamlfile
    from bench.helpers.locations import extension_names
    from bench.store.latest import RUNS
    from bench.store.run_folder import MANIFEST
    from bench.strategies.registry import BUILT_IN, ENTRY_POINTS
    from bench.suites.loading import available_suites

    runs = {str(path.parent): path.parent for path in sorted(RUNS.glob(f"*/{MANIFEST}"))}
    return {
        "Suites": _each(available_suites(), _about_suite),
        "Strategies": {name: one.summary for name, one in BUILT_IN.items()}
        | dict.fromkeys(extension_names(ENTRY_POINTS), "From a plugin"),
        "Factors": {
            name: (factor.__doc__ or "").partition("\n")[0]
            for name, factor in factors.BUILT_IN.items()
        }
        | dict.fromkeys(extension_names(factors.ENTRY_POINTS), "From a plugin"),
        "Profiles": _each(available_profiles(), lambda p: yamlfile.load(p, Profile).description),
        "Runs": _each(runs, _about_run),
    }


def _each(paths: dict[str, Path], about: Callable[[Path], str]) -> dict[str, str]:
    """One broken file does not hide the others."""
    entries = {}
    for name, path in paths.items():
        try:
            entries[name] = about(path)
        except InputError as error:
            entries[name] = f"cannot be used: {error}"
    return entries


def _about_suite(path: Path) -> str:
    """From the file alone: its sources may run code, which a listing must not."""
    from bench.helpers import yamlfile
    from bench.suites.loading import SuiteFile
    from bench.suites.overlay import OverlayFile, is_overlay

    document = yamlfile.read(path)
    if is_overlay(document.data):
        overlay = document.validate(OverlayFile)
        return f"{overlay.overlay_of}, reworded. {overlay.description}"
    suite = document.validate(SuiteFile)
    tools = f", {plural(len(suite.tools), 'tool')}" if suite.tools else ""
    size = f"{plural(len(suite.tasks), 'task')}{tools}."
    return (
        suite.description if suite.tools_from or suite.tasks_from else f"{size} {suite.description}"
    )


def _about_run(folder: Path) -> str:
    from bench.store.run_folder import RunReader, read_manifest

    manifest = read_manifest(folder)
    episodes = plural(len(RunReader(folder).rows(["status"])), "episode")
    return f"{', '.join(manifest.selected)} on {', '.join(manifest.models)}, {episodes}"
