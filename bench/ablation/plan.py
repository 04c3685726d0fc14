"""The plan of `bench ablate`: that of a run, with variants."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench.ablation.factors import BUILT_IN, factor_name
from bench.ablation.variants import Ablation
from bench.adapters.profiles import EMBEDDED
from bench.errors import InputError, suggest
from bench.runs.options import with_config
from bench.runs.plan import Plan, make_plan
from bench.suites.format import ORIGINAL
from bench.suites.loading import load_suite

SAMPLING_REPEATS = 3


def plan_ablation(
    given: dict[str, Any],
    factor: str | None,
    levels: Sequence[str],
    files: Mapping[str, str | Path],
) -> Plan:
    options = with_config(given)
    if factor is None and (levels or not files):
        raise InputError(f"name a --factor, or a --variant NAME=FILE. {suggest('', BUILT_IN)}")
    if files and len(options.suite) > 1:
        raise InputError("a --variant stands in for one suite. Name just that one with --suite.")
    if ORIGINAL in files:
        raise InputError(f'"{ORIGINAL}" is the name of the suite as written. Rename the variant.')
    factor = factor and factor_name(factor)
    # A first look is too small to show any effect, and pass^k needs repeats.
    update: dict[str, Any] = {"model": options.model or (() if options.base_url else (EMBEDDED,))}
    if factor == "temperature" and "repeats" not in options.model_fields_set:
        update["repeats"] = SAMPLING_REPEATS
    levels = [level.strip() for listed in levels for level in listed.split(",")]
    written = {name: load_suite(path) for name, path in files.items()}
    return make_plan(options.model_copy(update=update), Ablation(factor, levels, written))
