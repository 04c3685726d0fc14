"""Show that a task can be passed and can be failed, by playing it through the loop and scorer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench.authoring.examples import arguments_for
from bench.authoring.findings import Finding
from bench.authoring.solver import Move, NoExample, perfect_by_turn
from bench.environments.simulator import NEUTRAL
from bench.episode import Budget, play
from bench.errors import InputError
from bench.helpers.text import shorten
from bench.records import Answer, Call, Calls, Episode, Reading, Reply, Request, Step, Task
from bench.scoring import score
from bench.suites.case import Case

DISPROOFS = ("cannot-pass", "cannot-fail", "unproved")

_NUMBER = re.compile(r"-?\d[\d.]*")


@dataclass(slots=True)
class _Scripted:
    """Both the strategy and the model: it says its moves in no convention at all."""

    moves: Iterator[Move]

    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        return Request([])

    async def complete(self, request: Request) -> Reply:
        return Reply()

    def parse(self, reply: Reply, task: Task) -> Reading:
        move = next(self.moves, "Done.")
        return Answer(move) if isinstance(move, str) else Calls(tuple(Call(*m) for m in move))


async def prove(case: Case, max_turns: int = Budget().max_turns) -> list[Finding]:
    """No tool really runs, whatever its source says."""
    subject = f'task "{case.spec.id}"'
    try:
        by_turn = perfect_by_turn(case)
        moves = [move for of_turn in by_turn for move in of_turn]
        episode = await _play(case, moves)
    except NoExample as why:
        return [Finding("error", "unproved", subject, f"{why}.")]
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
    if failure := score(case, episode).failure:
        errors = [result.text for step in episode.turns for result in step.results if result.error]
        got = f" It was told {shorten(errors[-1], 160)}." if errors else ""
        message = f"a model that does what is expected fails: {failure.reason}.{got}"
        return [
            Finding("error", "cannot-pass", subject, f"{message} Correct `expect` or `returns`.")
        ]
    if not await _can_fail(case, moves):
        message = "passes whatever a model does. Expect a call or an answer, or allow less."
        return [Finding("error", "cannot-fail", subject, message)]
    warnings = {"too-long": _too_long(by_turn, max_turns), "unknowable": _unknowable(case, episode)}
    return [Finding("warning", rule, subject, said) for rule, said in warnings.items() if said]


async def _play(case: Case, moves: Sequence[Move]) -> Episode:
    scripted = _Scripted(iter(moves))
    return await play(case, scripted, scripted, Budget(len(moves) + 1))


async def _can_fail(case: Case, right: list[Move]) -> bool:
    for moves in _mistakes(case, right):
        if score(case, await _play(case, moves)).failure:
            return True
    return any(turn.spec.expect.answer_excludes or turn.spec.expect.forbid for turn in case.turns)


def _mistakes(case: Case, right: list[Move]) -> Iterator[list[Move]]:
    """Well-formed ones only, since gibberish fails any task."""
    yield ["Hello."]
    for tool in case.task.tools:
        if (arguments := arguments_for(tool.parameters)) is not None:
            yield [[(tool.name, arguments)], *right]


def _too_long(by_turn: Sequence[Sequence[Move]], max_turns: int) -> str | None:
    turns = max(sum(1 if isinstance(m, str) else len(m) for m in moves) for moves in by_turn)
    if turns <= max_turns:
        return None
    return (
        f"takes {turns} turns at one call a turn, as under react, and a run allows {max_turns}. "
        "Shorten it, or raise `max_turns` in bench.config.yaml."
    )


def _unknowable(case: Case, episode: Episode) -> str | None:
    """A number in the answer, when no tool says anything and the task gives none to work from."""
    results = {result for step in episode.steps for result in step.results}
    is_simulated = not any(tool.execution for tool in case.tools)
    if results != {NEUTRAL} or not is_simulated or case.task.history:
        return None
    given = [case.task.system, case.task.user, *(step.user_reply or "" for step in episode.steps)]
    given += [str(call.arguments) for step in episode.steps for call in step.calls]
    for wanted in (one for turn in case.turns for one in turn.spec.expect.answer_contains):
        if _NUMBER.fullmatch(str(wanted)) and not _NUMBER.search(" ".join(given)):
            return f"the answer must hold {wanted}, which no tool returns. Add a rule to `returns`."
    return None
