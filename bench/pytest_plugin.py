"""The `bench_gate` fixture.

pytest loads this file in every project where bench is installed, so it imports the rest late.
"""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from bench.analysis.gate.sides import Side
    from bench.api.comparing import Comparison


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("bench").addoption(
        "--bench-update",
        action="store_true",
        help="write the baseline file of each bench_gate check from its new run",
    )


@pytest.fixture
def bench_gate(request: pytest.FixtureRequest) -> "Callable[..., Comparison]":
    """`bench_gate(baseline, run, **options)` fails the test unless `bench.compare` passes."""

    def gate(base: "Side", new: "Side", **options: Any) -> "Comparison":
        __tracebackhide__ = True
        from bench.api.comparing import compare
        from bench.errors import BenchError
        from bench.helpers.text import printable

        try:
            if isinstance(base, str | Path):
                _prepare(Path(base).expanduser(), new, request.config.getoption("bench_update"))
            comparison = compare(base, new, **options)
        except BenchError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        if not comparison.passed:
            pytest.fail(repr(comparison), pytrace=False)
        if comparison.verdict == "inconclusive":
            message = "bench_gate passed, but has too few tasks to be conclusive."
            has_agent = comparison.table["strategy"].str.startswith("agent:").any()
            if options.get("retest") is None and not has_agent:
                message += " Pass retest=8 to check each task that gets worse."
            warnings.warn(message, stacklevel=2)
        return comparison

    return gate


def _prepare(baseline: Path, new: "Side", update: bool) -> None:
    from bench.analysis.gate.sides import open_side, write_baseline
    from bench.errors import InputError

    if update and not baseline.is_dir():
        write_baseline(open_side(new), baseline)
    elif not baseline.exists():
        # Writing it unasked would let CI pass for ever on a file that nobody committed.
        raise InputError(f"{baseline} does not exist. Write it with `pytest --bench-update`.")
