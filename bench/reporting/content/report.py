"""A report's contents in order, the same for the page, for Markdown and for a notebook."""

from bench.analysis.run_set import RunSet
from bench.helpers.text import plural
from bench.reporting.blocks import Block, Card, Paragraph, Section, Title
from bench.reporting.content import mistakes, rates
from bench.reporting.content.effects import effect_cards, effects_of, effects_section
from bench.reporting.content.findings import CAVEAT, findings
from bench.reporting.content.settings import settings
from bench.reporting.content.spending import spending


def title(run_set: RunSet) -> Title:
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
    return Title(f"Tool calling: {', '.join(suites)}", " · ".join(scope))


def summary(run_set: RunSet) -> list[Section]:
    """The answer and the rates."""
    return _with_content([_answer(run_set), rates.rates(run_set)])


def sections(run_set: RunSet) -> list[Section]:
    """Those that have something to show. The settings come last."""
    effects = effects_of(run_set)
    found = findings(run_set) if effects is None else []
    return _with_content(
        [
            _answer(run_set),
            effects_section(effects),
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
    )


def _with_content(every: list[Section]) -> list[Section]:
    return [section for section in every if section.blocks]


def _answer(run_set: RunSet) -> Section:
    blocks: list[Block] = [Paragraph(warning, "warning") for warning in _warnings(run_set)]
    if (effects := effects_of(run_set)) is not None:
        return Section("answer", "What made a difference", "", [*blocks, *effect_cards(effects)])
    found = findings(run_set)
    blocks += [Card(f.model, f.answer, f.details, "strong" if f.winner else "") for f in found]
    if any(finding.pairs for finding in found):
        blocks.append(Paragraph(CAVEAT, "muted"))
    return Section("answer", "Which strategy to use", "", blocks)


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
