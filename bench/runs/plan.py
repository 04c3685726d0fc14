"""Resolve options into the episodes to run. Everything that can be refused is refused here."""

import functools
import itertools
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench.adapters import profiles, providers
from bench.adapters.base import Endpoint
from bench.errors import InputError, suggest
from bench.helpers.text import plural
from bench.players import Player
from bench.players.agents.naming import agents_of
from bench.players.conversation import Budget
from bench.players.loop import StrategyPlayer
from bench.runs import selection
from bench.runs.options import Options
from bench.runs.worst_case import require_bound
from bench.scoring.judge import rubric_decides
from bench.strategies.registry import BUILT_IN, DEFAULT_STRATEGIES, load_strategy
from bench.suites.case import Case, cases_of
from bench.suites.format import SuiteSpec
from bench.suites.loading import available_suites, load_suite
from bench.suites.probes import EVERY_KIND, FOR_AGENTS, with_probes

# A first look: with installation on top, it stays within ten minutes on two slow cores.
FIRST_LOOK_S = 510
FIRST_LOOK_TURNS = 4
_TASKS_IN_A_TURN = 4

Derivation = Callable[[Sequence[SuiteSpec], int | None], Sequence[SuiteSpec]]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Job:
    """One episode to run."""

    case: Case
    model: str
    strategy: str
    repeat: int


@dataclass(frozen=True, slots=True)
class Plan:
    options: Options
    suites: tuple[SuiteSpec, ...]
    cases: tuple[Case, ...]
    endpoints: tuple[Endpoint, ...]
    players: dict[str, Player]  # by the `strategy` of their episodes
    sources: dict[str, str] = field(default_factory=dict)  # each suite as `--suite` named it
    user_model: Endpoint | None = None  # only if one of the cases has a simulated user
    judge: Endpoint | None = None
    deadline_s: float | None = None  # with one, the run ends with the tasks that it has reached
    folder: Path = field(default_factory=Path.cwd)  # in which it was made
    stops_early: bool = False  # its caller chooses which of its episodes to play

    @property
    def every_endpoint(self) -> tuple[Endpoint, ...]:
        return (*self.endpoints, *filter(None, (self.user_model, self.judge)))

    @property
    def has_own_models(self) -> bool:
        """Whether any request may go to the model that an agent names."""
        return bool(self.options.replace) or any(e.adapter == providers.OWN for e in self.endpoints)

    @property
    def size(self) -> int:
        return len(self.cases) * len(self.endpoints) * len(self.players) * self.options.repeats

    def budget(self, endpoint: Endpoint, case: Case) -> Budget:
        options = self.options
        max_turns = (case.max_turns or options.max_turns) + case.spec.extra_turns
        name = name_for_agents(endpoint)
        return Budget(max_turns, endpoint.max_tokens, options.temperature, options.seed, name)

    def jobs(self, endpoint: Endpoint, cases: Sequence[Case]) -> Iterator[Job]:
        """One strategy after another, so that a server can reuse the prompt's prefix."""
        repeats = range(self.options.repeats)
        if not endpoint.traits.keeps_prefix:  # which would have to read each variant's prompt again
            cases = _variants_in_turn(cases)
        for strategy, repeat, case in itertools.product(self.players, repeats, cases):
            yield Job(case, endpoint.label, strategy, repeat)


def make_plan(
    options: Options,
    derive: Derivation | None = None,
    loaded: Sequence[SuiteSpec] = (),
    *,
    probes: bool = True,
) -> Plan:
    """`derive` turns the suites, cut down to the chosen tasks, into the variants to run. It gets
    the limit too, since it may leave tasks out.

    `loaded` are suites that have no file. They run after those that `options` names.
    A suite has the probes that it asks for, unless it is varied or `probes` is false.
    """
    if options.offline and options.cache is False:
        raise InputError("--offline replays the reply cache, so it cannot go with --no-cache.")
    if options.base_url and not (options.model or options.user_model or options.judge):
        raise InputError("--base-url needs the model's name too: --model openai/NAME.")
    options = selection.with_suites_of_failed_run(options)
    suites = _suites(options.suite, loaded)
    if "max_turns" in options.model_fields_set:  # it wins over a suite's own
        suites = tuple(
            s.model_copy(update={"max_turns": None}) if s.max_turns else s for s in suites
        )
    sources = {str(suite.name): given for suite, given in zip(suites, options.suite, strict=False)}
    players = players_of(options)
    kinds = FOR_AGENTS if any(player.program for player in players.values()) else EVERY_KIND
    suites = tuple(with_probes(s, kinds if probes and not derive else ()) for s in suites)
    cases = selection.selected([case for suite in suites for case in cases_of(suite)], options)
    for player in players.values():  # a mistake in a prompt shows before anything is paid
        player.strategy.render(cases[0].task, ())

    has_only_agents = all(player.program for player in players.values())
    if has_only_agents and not (options.model or options.replace):
        options = options.model_copy(update={"model": (providers.OWN,)})
    _check_for_agents(options, players, cases)

    deadline_s = None
    if derive:
        suites = tuple(derive(selection.cut_down(suites, cases), options.limit))
        cases = [case for suite in suites for case in cases_of(suite)]
    elif not (options.model or options.task or options.failed) and options.limit is None:
        options, cases, deadline_s = _first_look(options, cases)
    elif options.limit is not None:
        cases = selection.sampled(cases, options.limit)
    is_sampled = options.temperature or any(suite.conditions.temperature for suite in suites)
    if options.repeats > 1 and not (is_sampled or has_only_agents):
        log.warning("Repeats at temperature 0 will hardly differ. Set --temperature.")
    if not options.judge and (undecided := sum(map(rubric_decides, cases))):
        log.warning("Without --judge, %s will be left unscored.", plural(undecided, "task"))
    specs = options.model or (profiles.EMBEDDED,)
    endpoints = tuple(endpoint_for(spec, options) for spec in specs)
    if "temperature" in options.model_fields_set or any(s.conditions.temperature for s in suites):
        for endpoint in endpoints:
            if "temperature" in endpoint.parameters:
                raise InputError(
                    f"the profile of {endpoint.label} fixes `temperature` in its `parameters`, "
                    "so this run cannot set it. Remove it there."
                )
    return Plan(
        options,
        suites,
        tuple(cases),
        endpoints,
        players,
        sources,
        user_model=_user_model(options, cases),
        judge=untested_endpoint(options.judge, options) if options.judge else None,
        deadline_s=deadline_s,
    )


def _check_for_agents(options: Options, players: dict[str, Player], cases: Sequence[Case]) -> None:
    strategies = [name for name, player in players.items() if not player.program]
    if options.replace and (len(strategies) == len(players) or not options.model):
        raise InputError(
            "--replace needs an agent, and --model to name what takes that one's place."
        )
    if strategies and providers.OWN in options.model:
        raise InputError(f"only an agent has models of its own. Name one for {strategies[0]}.")
    if strategies and (bare := next((case for case in cases if not case.tools), None)):
        raise InputError(
            f'{bare.suite}: in the task "{bare.spec.id}", no tool is on offer. List some under '
            "`tools` or `tools_from`, or test only an agent, which brings its own, with --agent."
        )


def name_for_agents(endpoint: Endpoint) -> str:
    """`session.model`. Frameworks would take what stands before a slash for a provider."""
    return (_embedded_name() if endpoint.adapter == providers.OWN else endpoint.model).split("/")[
        -1
    ]


@functools.cache
def _embedded_name() -> str:
    return profiles.resolve(profiles.EMBEDDED).model


def _first_look(options: Options, cases: Sequence[Case]) -> tuple[Options, list[Case], float]:
    """For a user who has named no model: a few tasks, until a deadline."""
    # Two slots keep two prompts warm: the text conventions' and the native one.
    update = {"concurrency": options.concurrency or 2}
    if "max_turns" not in options.model_fields_set:
        update["max_turns"] = FIRST_LOOK_TURNS
    return options.model_copy(update=update), selection.for_a_first_look(cases), FIRST_LOOK_S


def _user_model(options: Options, cases: Sequence[Case]) -> Endpoint | None:
    needing = list(dict.fromkeys(case.spec.id for case in cases if case.spec.simulated_user))
    if needing and not options.user_model:
        others = f" and {len(needing) - 1} more have" if needing[1:] else " has"
        raise InputError(
            f'the task "{needing[0]}"{others} a `simulated_user`. Name a model to play the user '
            "with --user-model, or choose other tasks with --task or --tag."
        )
    if not options.user_model:
        return None
    if not needing:
        log.warning("No task of this run has a `simulated_user`, so --user-model is not used.")
        return None
    # These options are part of the test, and the user is not.
    own = options.model_copy(update={"max_tokens": None, "stream": None})
    return endpoint_for(options.user_model, own)


def untested_endpoint(spec: str, options: Options) -> Endpoint:
    """A model that is asked from this process, even when a cluster plays the episodes."""
    own = options.model_copy(update={"max_tokens": None, "stream": None, "scheduler": None})
    return endpoint_for(spec, own)


def _variants_in_turn(cases: Sequence[Case]) -> list[Case]:
    """A few tasks of each variant, then the next few: an ablation that stops early has pairs."""
    variants: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        variants[case.suite][case.variant].append(case)
    return [
        case
        for of_suite in variants.values()
        for start in range(0, max(map(len, of_suite.values())), _TASKS_IN_A_TURN)
        for of_variant in of_suite.values()
        for case in of_variant[start : start + _TASKS_IN_A_TURN]
    ]


def _suites(names: Sequence[str], loaded: Sequence[SuiteSpec]) -> tuple[SuiteSpec, ...]:
    if not (names or loaded):
        raise InputError(f"name a suite with --suite. {suggest('', available_suites())}")
    suites = (*map(load_suite, names), *loaded)
    for first, second in itertools.combinations(suites, 2):
        if first.name == second.name:
            raise InputError(f'two of the suites are named "{first.name}". Change one `name`.')
    return suites


def players_of(options: Options) -> dict[str, Player]:
    if folder := options.prompts:
        files = [path for path in folder.glob("*.jinja") if path.is_file()]
        if not files:
            raise InputError(f"{folder} holds no prompt, such as react.jinja. Check --prompts.")
        for path in files:
            if path.stem not in BUILT_IN:
                raise InputError(f"{path} is named for no strategy. {suggest(path.stem, BUILT_IN)}")
    agents = agents_of(options.agent, options.agent_command, options.agent_timeout)
    names = options.strategy or (() if agents else DEFAULT_STRATEGIES)
    return {**{name: StrategyPlayer(load_strategy(name, folder)) for name in names}, **agents}


def endpoint_for(spec: str, options: Options) -> Endpoint:
    if spec == providers.OWN:
        return with_options(providers.own_models(), options)
    endpoint = profiles.resolve(spec, options.base_url)
    if not (options.offline or options.dry_run or options.scheduler):
        profiles.require_key(endpoint)
    if options.max_cost and not options.offline:
        require_bound(endpoint)
    return with_options(endpoint, options)


def with_options(endpoint: Endpoint, options: Options) -> Endpoint:
    if options.max_tokens:
        endpoint = replace(endpoint, max_tokens=options.max_tokens, higher_max_tokens=None)
    stream = endpoint.stream if options.stream is None else options.stream
    return replace(endpoint, concurrency=options.concurrency or endpoint.concurrency, stream=stream)
