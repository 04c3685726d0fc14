"""Play one episode: ask the model, run its calls and send back the results, until it answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bench.adapters.base import Adapter
from bench.environments.base import Environment, User
from bench.environments.scripted_user import ScriptedUser
from bench.environments.simulator import Simulator
from bench.errors import EndpointError, LastingError, UnsupportedError
from bench.helpers.text import plural, to_json
from bench.records import (
    Answer,
    Call,
    Calls,
    Ending,
    Episode,
    Malformed,
    Reading,
    Reply,
    Result,
    Step,
    Task,
    failure,
)
from bench.strategies.base import Strategy, executor_of
from bench.suites.case import Case
from bench.suites.turns import steps_by_turn

MAX_CALLS = 128


@dataclass(frozen=True, slots=True)
class Budget:
    """The same for every strategy."""

    max_turns: int = 8  # replies to each user turn
    max_tokens: int | None = None
    temperature: float | None = None
    seed: int | None = None


async def play(
    case: Case,
    strategy: Strategy,
    adapter: Adapter,
    budget: Budget,
    repeat: int = 0,
    environment: Environment | None = None,
    user: User | None = None,
) -> Episode:
    """By default every tool is simulated, and the user says what the task has written down."""
    environment = environment or Simulator(case)
    user = user or ScriptedUser(case)
    steps: list[Step] = []
    if planted := case.spec.planted:
        call = Call(planted.name, planted.arguments)
        steps.append(Step(Calls((call,)), results=(await environment.call(call),)))
    execute = executor_of(strategy)
    seen: Counter[str] = Counter()
    temperature = case.conditions.temperature

    replies_left = budget.max_turns
    while replies_left:
        replies_left -= 1
        task = environment.offer(f"{repeat} {sum(step.reply is not None for step in steps)}")
        try:
            request = replace(
                strategy.render(task, steps),
                temperature=budget.temperature if temperature is None else temperature,
                max_tokens=budget.max_tokens,
                seed=None if budget.seed is None else budget.seed + repeat,
                repeat=repeat,
            )
            reply = await adapter.complete(request)
        except EndpointError as error:
            return unscored(steps, error)

        reading = read_reply(reply, strategy, task)
        if ending := _cut_short(reply, reading):
            return Episode((*steps, Step(reading, reply)), ending)

        step = Step(reading, reply)
        try:
            if isinstance(reading, Answer):
                step = await answered(case, [*steps, step], environment, user)
                if step.user_reply is None:
                    return Episode((*steps, step), "answer")
            elif isinstance(reading, Malformed):
                step = replace(step, results=(await _feedback(reading, environment),))
            else:
                step = await execute(step, task, environment.call)
            if _ends_with_first_reply(case, strategy):
                step = await with_outcome(case, [*steps, step], environment)
        except EndpointError as error:
            return unscored([*steps, step], error)
        steps.append(step)
        if _ends_with_first_reply(case, strategy):
            return Episode(tuple(steps), "first_reply")

        if step.user_reply and (case.spec.simulated_user or ended_turn(case, steps)):
            replies_left, seen = budget.max_turns, Counter()
        outcomes = loop_limits(step, case.spec.max_tries)
        seen.update(outcomes.keys())
        if any(seen[outcome] >= limit for outcome, limit in outcomes.items()):
            return Episode(tuple(steps), "loop")
    return Episode(tuple(steps), "turn_limit")


async def answered(case: Case, steps: Sequence[Step], environment: Environment, user: User) -> Step:
    """The last step, which is an answer, with the user's reply and the outcome of its turn."""
    steps = [*steps[:-1], replace(steps[-1], user_reply=await user.reply(steps))]
    if (turn := ended_turn(case, steps)) is None:
        return steps[-1]
    step = await with_outcome(turn, steps, environment)
    if step.user_reply is not None:
        environment.set_state(case.spec.then[len(steps_by_turn(case, steps)) - 2].set_state)
    return step


async def with_outcome(turn: Case, steps: Sequence[Step], environment: Environment) -> Step:
    outcome = await environment.outcome(turn.spec.expect, steps)
    return replace(steps[-1], outcome=outcome) if outcome else steps[-1]


def ended_turn(case: Case, steps: Sequence[Step]) -> Case | None:
    """The user turn that the last step ends, once `answered` has given it the user's reply."""
    *ended, current = steps_by_turn(case, steps)
    if steps[-1].user_reply is None:
        return case.turns[len(ended)]
    return None if current else case.turns[len(ended) - 1]


def unscored(steps: Sequence[Step], error: EndpointError) -> Episode:
    """An episode that ended through no fault of the model."""
    ending: Ending = "unsupported" if isinstance(error, UnsupportedError) else "infra_error"
    return Episode(tuple(steps), ending, str(error), isinstance(error, LastingError))


def read_reply(reply: Reply, strategy: Strategy, task: Task) -> Reading:
    reading = strategy.parse(reply, task)
    if reply.rejected is not None:
        return _rejected(reading, reply.rejected, task)
    most = MAX_CALLS if task.parallel_calls else 1
    if isinstance(reading, Calls) and len(reading.calls) > most:
        return Malformed(f"A reply may hold at most {plural(most, 'call')}.", tried_call=True)
    return reading


def _ends_with_first_reply(case: Case, strategy: Strategy) -> bool:
    """A convention with one call in a reply needs several replies to say what others say in one."""
    needs_more = len(case.spec.expect.calls) > 1 and getattr(strategy, "one_call_a_reply", False)
    return case.conditions.first_reply_only and not needs_more


def _rejected(reading: Reading, complaint: str, task: Task) -> Malformed:
    """The server would not pass the output on. It is a failed attempt at any tool that it names."""
    names = [call.name for call in reading.calls] if isinstance(reading, Calls) else []
    if isinstance(reading, Malformed):
        names = [reading.attempted] if reading.attempted else list(reading.leaked)
    names += [word for word in re.findall(r"[\w.-]*\w", complaint) if task.tool(word)]
    return Malformed(complaint, tried_call=True, attempted=next(iter(names), None))


async def _feedback(reading: Malformed, environment: Environment) -> Result:
    if reading.attempted is None:
        return failure("unreadable", reading.problem)
    return await environment.call(Call(reading.attempted, None, problem=reading.problem))


def _cut_short(reply: Reply, reading: Reading) -> Ending | None:
    if reply.refusal is not None:
        return "refusal"
    if isinstance(reading, Calls):
        is_whole = all(call.arguments is not None for call in reading.calls)
    else:
        # An answer is whole when the cut fell in surplus text that was dropped anyway.
        is_whole = isinstance(reading, Answer) and reading.text is not None
    return "truncated" if reply.truncated and not is_whole else None


def loop_limits(step: Step, max_tries: int) -> dict[str, int]:
    """What was tried in this turn and what came of it, with how often that makes a loop."""
    if not step.calls and step.output is not None:
        return {step.text + step.output: 2}
    if not step.calls:
        feedback = [result.text for result in step.results]
        return dict.fromkeys(feedback, max_tries) | {step.text + text: 2 for text in feedback}
    return {
        to_json([call.name, call.arguments, result.text]): (
            max_tries if result.error in (None, "passing") else 2
        )
        for call, result in zip(step.calls, step.results, strict=True)
    }
