"""Everything that can be said of a suite without a model."""

import asyncio

from bench.authoring.findings import Finding
from bench.authoring.lint import lint
from bench.authoring.program_proof import prove_as_programs
from bench.authoring.proof import DISPROOFS, prove
from bench.authoring.slow_patterns import slow_patterns
from bench.episode import Budget
from bench.helpers.threads import run_blocking
from bench.suites.case import cases_of
from bench.suites.format import SuiteSpec


def check(
    suite: SuiteSpec, max_turns: int = Budget().max_turns, code_run: bool = False
) -> list[Finding]:
    """Findings about the tools, then about the tasks. `code_run` proves each in the sandbox too."""
    cases = cases_of(suite)

    async def prove_all() -> list[Finding]:
        findings = []
        for case in cases:
            found = await prove(case, max_turns)
            if code_run and not any(one.rule in DISPROOFS for one in found):
                found += await prove_as_programs(case)
            findings += found
            await asyncio.sleep(0)  # lets Ctrl-C in
        return findings

    return lint(cases) + slow_patterns(cases) + run_blocking(prove_all())
