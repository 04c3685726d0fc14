"""Run every probe on an endpoint, for `bench doctor`."""

import functools
from collections.abc import Callable

from bench.adapters.base import Endpoint, close
from bench.adapters.registry import build_adapter
from bench.doctor.preflight import Probe
from bench.doctor.probes import Doctor, ProbeResult
from bench.doctor.streaming import BothWays


async def check_up(
    endpoint: Endpoint, prompt_tokens: int, report: Callable[[str, ProbeResult], None]
) -> None:
    """Reports each finding as it is made, since a local model can be slow."""
    probes: dict[str, Probe] = {
        "tools": Doctor.tools,
        "strict tools": Doctor.strict_tools,
        "parallel calls": Doctor.parallel_calls,
        "JSON mode": Doctor.json_mode,
        "JSON schema": Doctor.schema,
        "stop sequences": Doctor.stop,
        "long prompts": functools.partial(Doctor.long_prompt, tokens=prompt_tokens),
    }
    adapter = build_adapter(endpoint)
    both_ways = BothWays(adapter, endpoint)
    doctor = Doctor(both_ways, endpoint)
    has_tools = True
    try:
        for name, probe in probes.items():
            if not has_tools and probe in (Doctor.strict_tools, Doctor.parallel_calls):
                report(name, ProbeResult("unknown", "not tried, since tools do not work"))
                continue
            both_ways.probe = name
            finding = await doctor.examine(probe)
            has_tools = has_tools and not (probe is Doctor.tools and finding.status == "broken")
            report(name, finding)
        for name, finding in both_ways.findings():
            report(name, finding)
    finally:
        await close(adapter)
