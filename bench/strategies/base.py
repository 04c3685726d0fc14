"""The strategy interface, and what the text conventions share."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from bench.records import Call, Json, Reading, Reply, Request, Step, Task
from bench.strategies.prompts import Prompt

_OPENS_REASONING = re.compile(r"\s*+<(think|thinking|reasoning)>")
# Some chat templates open the block themselves, so that only its end is in the reply.
_CLOSES_REASONING = re.compile(r"^</think>|</think>[ \t\r]*+$", re.MULTILINE)

EMPTY_REPLY = "The reply was empty."


class Strategy(Protocol):
    def render(self, task: Task, steps: Sequence[Step]) -> Request:
        """The next request: a pure function of the steps so far."""

    def parse(self, reply: Reply, task: Task) -> Reading:
        """What the reply says. Never raises, whatever the reply holds."""


def without_reasoning(content: str) -> str:
    """The reply after its reasoning block. A call drafted in there is no call."""
    if opened := _OPENS_REASONING.match(content):
        return content.partition(f"</{opened[1]}>")[2].strip()
    closed = _CLOSES_REASONING.search(content)
    return (content[closed.end() :] if closed else content).strip()


def assistant_message(step: Step, content: str | None) -> Json:
    carry = {"carry": step.reply.carry} if step.reply and step.reply.carry else {}
    return {"role": "assistant", "content": content, **carry}


def opening_messages(system: str, question: str) -> list[Json]:
    user = {"role": "user", "content": question}
    return [{"role": "system", "content": system}, user] if system else [user]


def text_messages(
    prompt: Prompt,
    task: Task,
    steps: Sequence[Step],
    write_call: Callable[[Call], str],
    *,
    result_label: str = "Result of {name}:",
    user_label: str = "",
) -> list[Json]:
    """The history of a convention that travels as text. `write_call` spells a planted call."""
    system, reminder = prompt.render(task)
    messages = opening_messages(system, user_label + task.user)
    for step in steps:
        said = step.text if step.reply else write_call(step.calls[0])
        names = [call.name for call in step.calls] or ["your reply"]
        lines = [
            f"{result_label.format(name=name)} {result.text}"
            for name, result in zip(names, step.results, strict=False)
        ]
        # After an error the model gets the error alone, as it does under native calling.
        if reminder and not any(result.error for result in step.results):
            lines.append(reminder)
        feedback = user_label + step.user_reply if step.user_reply else "\n".join(lines)
        messages.append(assistant_message(step, nonblank(said)))
        messages.append({"role": "user", "content": feedback})
    return messages


def nonblank(text: str) -> str:
    """Several providers refuse a history with an empty message in it."""
    return text if text.strip() else "(empty)"
