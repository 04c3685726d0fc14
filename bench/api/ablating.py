"""`bench.ablate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench.ablation.plan import plan_ablation
from bench.api.running import Names, Run, run_plan


def ablate(
    suite: Names = None,
    model: Names = None,
    strategy: Names = None,
    *,
    factor: str | None = None,
    level: str | Sequence[str | float] = (),
    variant: Mapping[str, str | Path] | None = None,
    **options: Any,
) -> Run:
    """Run variants of a suite beside the original, as `bench ablate` does. See `Run.effects`.

    `variant` maps names to suites that you reworded. `options` are those of `bench.run`.
    """
    given = {"suite": suite, "model": model, "strategy": strategy, **options}
    levels = [str(one) for one in ([level] if isinstance(level, str | int | float) else level)]
    return run_plan(plan_ablation(given, factor, levels, variant or {}))
