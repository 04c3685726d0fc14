"""A report's contents in order, the same for the page and for Markdown."""

from dataclasses import dataclass

from bench.analysis.run_set import RunSet
from bench.helpers.text import plural
from bench.reporting.blocks import Section
from bench.reporting.findings import CAVEAT, Recommendation, findings
from bench.reporting.sections import mistakes, rates
from bench.reporting.sections.effects import effect_findings, effects_of, effects_section
from bench.reporting.sections.settings import settings
from bench.reporting.sections.spending import spending


@dataclass(frozen=True, slots=True)
class Opening:
    title: str
    scope: str
    warnings: list[str]
    question: str
    findings: list[Recommendation]
    caveat: str


def opening(run_set: RunSet) -> Opening:
    episodes, manifests = run_set.episodes, [run.info for run in run_set.runs.values()]
    suites = dict.fromkeys(suite for manifest in manifests for suite in manifest.selected)
    # A label such as `local` does not say which model it was.
    names = [one.model for manifest in manifests for one in manifest.models.values()]
    scope = [
        names[0] if len(set(names)) == 1 else plural(len(run_set.models), "model"),
        plural(len(episodes[["suite", "task_id"]].drop_duplicates()), "task"),
        plural(len(episodes), "episode"),
        max(manifest.created for manifest in manifests).partition("T")[0],
    ]
    effects = effects_of(run_set)
    question = "Which strategy to use" if effects is None else "What made a difference"
    found = findings(run_set) if effects is None else effect_findings(effects)
    caveat = CAVEAT if any(finding.pairs for finding in found) else ""
    title = f"Tool calling: {', '.join(suites)}"
    return Opening(title, " · ".join(scope), _warnings(run_set), question, found, caveat)


def sections(run_set: RunSet, found: list[Recommendation]) -> list[Section]:
    """Those that have something to show."""
    every = [
        effects_section(effects_of(run_set)),
        rates.rates(run_set),
        rates.intervals(run_set, found),
        rates.differences(found),
        rates.by_tag(run_set),
        mistakes.failures(run_set),
        mistakes.recovery(run_set),
        mistakes.mix_ups(run_set),
        spending(run_set),
        settings(run_set),
    ]
    return [section for section in every if section.blocks]


def _warnings(run_set: RunSet) -> list[str]:
    warnings = []
    for name, run in run_set.runs.items():
        if run.info.first_look:
            warnings.append(f"Run {name} is a first look: a small sample of the suite.")
        if not run.is_complete:
            answered = int((run.episodes["status"] != "infra_error").sum())
            missing = f"{run.planned - answered:,} of its {plural(run.planned, 'episode')}"
            warnings.append(f"Run {name} is incomplete: there is no result for {missing}.")
    return warnings + [
        f"{model} is in several runs that repeat a strategy or differ in their conditions. "
        "Each is shown apart, under its run's name."
        for model in run_set.kept_apart
    ]
