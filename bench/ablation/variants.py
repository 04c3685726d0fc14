"""From a factor and hand-written files to the variants that one run holds."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pydantic

from bench.ablation.factors import load_factor
from bench.errors import InputError, NotApplicableError, suggest
from bench.helpers import yamlfile
from bench.helpers.text import plural
from bench.records import Json
from bench.runs import selection
from bench.suites.case import cases_of
from bench.suites.format import ORIGINAL, SuiteSpec
from bench.suites.parts import copy_of
from bench.suites.soundness import check_suite

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Ablation:
    factor: str | None = None
    levels: Sequence[str] = ()  # all of the factor's, if empty
    written: Mapping[str, SuiteSpec] = field(default_factory=dict)

    def __call__(self, suites: Sequence[SuiteSpec], limit: int | None) -> list[SuiteSpec]:
        """The limit counts only tasks that can be compared, so it comes after the factor."""
        groups = list(map(self._with_variants, suites))
        if limit is not None:
            cases = [case for original, *_ in groups for case in cases_of(original)]
            sample = selection.sampled(cases, limit)
            groups = [cut for group in groups if (cut := selection.cut_down(group, sample))]
        return [suite for group in groups for suite in _distinct(*group)]

    def _with_variants(self, suite: SuiteSpec) -> list[SuiteSpec]:
        """The original and its variants, each with just the tasks that all of them have."""
        variants = {**self._derived(suite), **self.written}
        shared = set.intersection(*({t.id for t in s.tasks} for s in (suite, *variants.values())))
        if not shared:
            raise InputError(f'the variants share no task id with "{suite.name}". Keep the ids.')
        if len(shared) < len(suite.tasks):
            count = plural(len(suite.tasks), "task")
            said = "%s: %d of %s are in every variant. The others are left out."
            log.info(said, suite.name, len(shared), count)

        def cut(one: SuiteSpec, variant: str = ORIGINAL) -> SuiteSpec:
            tasks = tuple(task for task in one.tasks if task.id in shared)
            return one.model_copy(update={"name": suite.name, "variant": variant, "tasks": tasks})

        return [cut(suite), *(cut(one, name) for name, one in variants.items())]

    def _derived(self, suite: SuiteSpec) -> dict[str, SuiteSpec]:
        if self.factor is None:
            return {}
        factor = load_factor(self.factor)
        try:
            levels = dict(factor(_as_data(suite)))
            if not levels:
                raise NotApplicableError("the factor gave no level")
        except NotApplicableError as why:
            message = f'the factor {self.factor} cannot apply to "{suite.name}": {why}.'
            raise NotApplicableError(message) from None
        except Exception as error:  # a user's own function
            raise InputError(f"the factor {self.factor} failed: {error!r}") from error
        for level in self.levels:
            if level not in levels:
                raise InputError(f'{self.factor} has no level "{level}". {suggest(level, levels)}')
        short = self.factor.rpartition(":")[2]
        chosen = {f"{short}={level}": levels[level] for level in self.levels or levels}
        return {name: _sound(name, data) for name, data in chosen.items()}


def _distinct(original: SuiteSpec, *variants: SuiteSpec) -> list[SuiteSpec]:
    same = [one.variant for one in variants if _is_same(one, original)]
    if len(same) == len(variants):
        verb = "is" if len(same) == 1 else "are"
        raise NotApplicableError(
            f'{" and ".join(same)} {verb} the same as "{original.name}" on the chosen tasks, '
            "so there is nothing to measure."
        )
    for name in same:
        log.info("%s: %s changes nothing, so it is left out.", original.name, name)
    return [original, *(one for one in variants if one.variant not in same)]


def _as_data(suite: SuiteSpec) -> Json:
    data = copy_of(suite.model_dump(mode="json", exclude_unset=True))
    for tool, dumped in zip(suite.tools, data.get("tools", ()), strict=True):
        if tool.execution:  # a dump leaves out where it runs, which the variants need too
            dumped["execution"]["address"] = tool.execution.address
    return data | {"folder": suite.folder, "own_files": suite.own_files} if suite.folder else data


def _sound(name: str, data: Json) -> SuiteSpec:
    try:
        suite = SuiteSpec.model_validate(data)
        check_suite(suite)
    except pydantic.ValidationError as error:
        place, message = yamlfile.explain(error)
    except yamlfile.MistakeAt as error:
        place, message = error.place, str(error)
    else:
        return suite
    raise InputError(
        f"the variant {name} is no valid suite: {'.'.join(map(str, place))}: {message}"
    )


def _is_same(one: SuiteSpec, other: SuiteSpec) -> bool:
    """As JSON, in which the order of parameters counts, as it does for a model."""
    unseen = {"description", "probes", "variant"}
    first, second = (suite.model_dump_json(exclude=unseen) for suite in (one, other))
    return first == second
