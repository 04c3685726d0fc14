"""Where built-in data, the user's own data, extensions and caches are found."""

import importlib
import importlib.metadata
import os
import sys
from pathlib import Path
from typing import Any

import platformdirs

from bench.errors import InputError

_PACKAGE = Path(__file__).parents[1]


def data_folders(kind: str) -> list[Path]:
    """The user's `datasets` or `adapters` folder, then the built-in one."""
    installed = _PACKAGE / "_data"
    return [Path(kind), (installed if installed.is_dir() else _PACKAGE.parent) / kind]


def user_path(path: str | Path) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, an unknown user does not raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def cache_folder() -> Path:
    """Holds the reply cache and converted models."""
    return Path(os.environ.get("BENCH_CACHE_DIR") or platformdirs.user_cache_path("toolcall-bench"))


def extension_names(group: str) -> list[str]:
    return sorted(importlib.metadata.entry_points(group=group).names)


def load_extension(name: str, group: str) -> Any | None:
    """The object behind `module:attribute` or an entry point's name; None if it is neither."""
    if ":" in name:
        point = importlib.metadata.EntryPoint(name, name, group)
        # A console script does not have the user's project on its path.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
            importlib.invalidate_caches()
    elif found := importlib.metadata.entry_points(group=group, name=name):
        point = found[name]
    else:
        return None
    try:
        return point.load()
    except Exception as error:
        raise InputError(f'cannot import "{name}": {type(error).__name__}: {error}') from error
