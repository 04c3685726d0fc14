"""Everything that can be said of a suite without a model."""

import asyncio

from bench.authoring.findings import Finding
from bench.authoring.lint import lint
from bench.authoring.proof import prove
from bench.authoring.slow_patterns import slow_patterns
from bench.episode import Budget
from bench.helpers.threads import run_blocking
from bench.suites.case import cases_of
from bench.suites.format import SuiteSpec


def check(suite: SuiteSpec, max_turns: int = Budget().max_turns) -> list[Finding]:
    """Findings about the tools, then about the tasks."""
    cases = cases_of(suite)

    async def prove_all() -> list[Finding]:
        findings = []
        for case in cases:
            findings += await prove(case, max_turns)
            await asyncio.sleep(0)  # lets Ctrl-C in
        return findings

    return lint(cases) + slow_patterns(cases) + run_blocking(prove_all())
