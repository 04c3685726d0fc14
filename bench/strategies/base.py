"""The strategy interface, and what the text conventions share."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Protocol

from bench.records import Call, Json, Reading, Reply, Request, Result, Step, Task
from bench.strategies.prompts import Prompt

EMPTY_REPLY = "The reply was empty."
# A line on which a model, having written a call, goes on to invent its result.
MADE_UP_RESULT = re.compile(r"^\W{0,4}(?:Result|Observation|Output)\b", re.MULTILINE)

CallTool = Callable[[Call], Awaitable[Result]]
Executor = Callable[[Step, Task, CallTool], Awaitable[Step]]


class Strategy(Protocol):
    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        """The next request: a pure function of the steps so far."""

    def parse(self, reply: Reply, task: Task) -> Reading:
        """What the reply says. Never raises, whatever the reply holds."""


def executor_of(strategy: Strategy) -> Executor:
    """What makes a reply's calls, for one episode. A strategy may have an `executor()` method."""
    own: Callable[[], Executor] | None = getattr(strategy, "executor", None)
    return own() if own else _call_each


async def _call_each(step: Step, _task: Task, call_tool: CallTool) -> Step:
    return replace(step, results=tuple([await call_tool(call) for call in step.calls]))


def assistant_message(step: Step, content: str | None) -> Json:
    carry = {"carry": step.reply.carry} if step.reply and step.reply.carry else {}
    return {"role": "assistant", "content": content, **carry}


def conversation(
    system: str,
    task: Task,
    steps: Sequence[Step],
    write_step: Callable[[Step], list[Json]],
    write_answer: Callable[[str], str] = str,
    user_label: str = "",
) -> list[Json]:
    """The system prompt, the earlier exchanges, the user's message, and the steps since."""
    messages = [{"role": "system", "content": system}] if system else []
    for earlier in task.history:
        messages.append({"role": "user", "content": user_label + earlier.user})
        messages += [message for step in earlier.steps for message in write_step(step)]
        messages.append({"role": "assistant", "content": write_answer(earlier.answer)})
    messages.append({"role": "user", "content": user_label + task.user})
    return messages + [message for step in steps for message in write_step(step)]


def text_messages(
    prompt: Prompt,
    task: Task,
    steps: Sequence[Step],
    write_call: Callable[[Call], str],
    write_answer: Callable[[str], str] = str,
    *,
    result_label: str = "Result of {name}:",
    user_label: str = "",
    write_results: Callable[[Step], list[str]] | None = None,
) -> list[Json]:
    """The messages of a convention that travels as text. The writers spell what is planted."""
    system, reminder = prompt.render(task)

    def labelled(step: Step) -> list[str]:
        names = [call.name for call in step.calls] or ["your reply"]
        return [
            f"{result_label.format(name=name)} {result.text}"
            for name, result in zip(names, step.results, strict=False)
        ]

    def write_step(step: Step) -> list[Json]:
        said = step.text if step.reply else write_call(step.calls[0])
        lines = (write_results or labelled)(step)
        # After an error the model gets the error alone, as it does under native calling.
        if reminder and not (step.crashed or any(one.looks_failed for one in step.results)):
            lines.append(reminder)
        feedback = user_label + step.user_reply if step.user_reply else "\n".join(lines)
        return [assistant_message(step, nonblank(said)), {"role": "user", "content": feedback}]

    return conversation(system, task, steps, write_step, write_answer, user_label)


def nonblank(text: str) -> str:
    """Several providers refuse a history with an empty message in it."""
    return text if text.strip() else "(empty)"
