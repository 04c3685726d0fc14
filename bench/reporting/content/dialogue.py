"""An episode as a list of things said, for any kind of output to lay out."""

from collections.abc import Iterator

from bench.adapters.wire import dig
from bench.helpers.text import to_json
from bench.records import Episode, Malformed, Reply, Step
from bench.reporting.blocks import Line


def dialogue(episode: Episode) -> list[Line]:
    """Everything after the user's opening message. The model's lines are its raw words."""
    lines = [line for step in episode.steps for line in _lines(step)]
    return [*lines, Line("note", episode.error)] if episode.error else lines


def _lines(step: Step) -> Iterator[Line]:
    if step.reply is None:
        yield from (Line("planted", f"{c.name} {to_json(c.arguments)}") for c in step.calls)
    else:
        yield Line("model", _said(step.reply) or "(nothing)")
        if step.reply.truncated:
            yield Line("note", "cut off at the token limit")
        if step.reply.oddities:
            yield Line("note", f"the server's stream was odd: {', '.join(step.reply.oddities)}")
    if isinstance(step.reading, Malformed):
        yield Line("note", "malformed, a leaked call" if step.reading.leaked else "malformed")
    elif step.reading.repairs:
        yield Line("note", f"repaired: {', '.join(step.reading.repairs)}")
    for result in step.results:
        yield Line("error" if result.error else "result", result.text)
    if step.user_reply:
        yield Line("user", step.user_reply)


def _said(reply: Reply) -> str:
    parts = [reply.content.strip(), reply.refusal or ""]
    for call in reply.tool_calls:
        arguments = dig(call, "function", "arguments")
        written = arguments if isinstance(arguments, str) else to_json(arguments)
        parts.append(f"[call] {dig(call, 'function', 'name')} {written}")
    return "\n".join(filter(None, parts))
