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
) -> list[Json]:
    """The messages of a convention that travels as text. The writers spell what is planted."""
    system, reminder = prompt.render(task)

    def write_step(step: Step) -> list[Json]:
        said = step.text if step.reply else write_call(step.calls[0])
        names = [call.name for call in step.calls] or ["your reply"]
        lines = [
            f"{result_label.format(name=name)} {result.text}"
            for name, result in zip(names, step.results, strict=False)
        ]
        # After an error the model gets the error alone, as it does under native calling.
        if reminder and not any(result.looks_failed for result in step.results):
            lines.append(reminder)
        feedback = user_label + step.user_reply if step.user_reply else "\n".join(lines)
        return [assistant_message(step, nonblank(said)), {"role": "user", "content": feedback}]

    return conversation(system, task, steps, write_step, write_answer, user_label)


def nonblank(text: str) -> str:
    """Several providers refuse a history with an empty message in it."""
    return text if text.strip() else "(empty)"
