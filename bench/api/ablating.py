"""`bench.ablate`: run variants of a suite from Python."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench.ablation.plan import plan_ablation
from bench.api.running import Names, run_plan


def ablate(
    suite: Names = None,
    model: Names = None,
    strategy: Names = None,
    *,
    factor: str | None = None,
    level: str | Sequence[str | float] = (),
    variant: Mapping[str, str | Path] | None = None,
    **options: Any,
) -> Any:
    """Run variants of a suite beside the original, as `bench ablate` does. See `Run.effects`.

    `variant` maps names to suites that you reworded. `options` and what is returned are as
    for `bench.run`: a `Run`, or with `dry_run=True` the estimate.
    """
    given = {"suite": suite, "model": model, "strategy": strategy, **options}
    levels = [str(one) for one in ([level] if isinstance(level, str | int | float) else level)]
    return run_plan(plan_ablation(given, factor, levels, variant or {}))
