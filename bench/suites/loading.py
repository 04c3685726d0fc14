"""Find a suite by name or path, and load it."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from bench import yamlfile
from bench.errors import InputError, suggest
from bench.locations import data_folders, user_path
from bench.suites.format import SuiteSpec
from bench.suites.soundness import check_suite

_ENDINGS = (".yaml", ".yml")


class _SoundSuite(SuiteSpec):
    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        check_suite(self)
        return self


def available_suites() -> dict[str, Path]:
    """Suites by name. The user's own hide built-in ones of the same name."""
    found: dict[str, Path] = {}
    for folder in data_folders("datasets"):
        for ending in _ENDINGS:
            for path in sorted([*folder.glob(f"*/suite{ending}"), *folder.glob(f"*{ending}")]):
                found.setdefault(_default_name(path), path)
    return found


def load_suite(name_or_path: str | Path) -> SuiteSpec:
    path = _locate(str(name_or_path))
    suite = yamlfile.load(path, _SoundSuite)
    return suite.model_copy(update={"name": suite.name or _default_name(path)})


def _default_name(path: Path) -> str:
    return path.resolve().parent.name if path.stem == "suite" else path.stem


def _locate(name: str) -> Path:
    path = user_path(name)
    if path.is_file():
        return path
    inside = [file for ending in _ENDINGS for file in sorted(path.glob(f"*{ending}"))]
    if named := [file for file in inside if file.stem == "suite"]:
        return named[0]
    known = available_suites()
    if name in known:
        return known[name]
    if len(inside) == 1:
        return inside[0]
    if path.is_dir():
        raise InputError(f"{path} holds no suite.yaml. Name the suite's file instead.")
    nearby = [str(file) for ending in _ENDINGS for file in path.parent.glob(f"*{ending}")]
    raise InputError(f'there is no suite or file "{name}". {suggest(name, [*known, *nearby])}')
