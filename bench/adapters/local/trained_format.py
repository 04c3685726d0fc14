"""Native calls for SmolLM2, done as an inference server would do them.

Its stock chat template drops `tools` without a word. So the tools go into the prompt between the
tags that it was trained on, and its `<tool_call>` block is read back. Nothing is constrained.
"""

import json
from dataclasses import replace

from bench.adapters.wire import decode_body
from bench.records import Json, Reply, Request
from bench.text import to_json

CONVENTION = "trained format, unconstrained"
INSTRUCTION = """\
You can use these tools:
<tools>{tools}</tools>

Every reply must have one of two forms. To use one or more tools, write only:

<tool_call>[{{"name": "the tool's name", "arguments": {{"parameter": "value"}}}}]</tool_call>

The results will come back in the next message. Use as many replies as you need.

To answer the user, or to ask the user a question, write plain text."""


def tools_into_prompt(request: Request) -> Request:
    tools = [
        {key: tool["function"][key] for key in ("name", "description", "parameters")}
        for tool in request.tools or ()
    ]
    listing = json.dumps(tools, ensure_ascii=False, separators=(",", ":"))
    system = [message["content"] for message in request.messages if message["role"] == "system"]
    instruction = "\n\n".join([*system, INSTRUCTION.format(tools=listing)])
    messages = [{"role": "system", "content": instruction}]
    names: dict[str, str] = {}
    for message in request.messages:
        if calls := message.get("tool_calls"):
            names = {call["id"]: call["function"]["name"] for call in calls}
            messages.append({"role": "assistant", "content": _written(message)})
        elif message["role"] == "tool":
            result = f"Result of {names[message['tool_call_id']]}: {message['content']}"
            earlier = [messages.pop()["content"]] if messages[-1]["role"] == "user" else []
            messages.append({"role": "user", "content": "\n".join([*earlier, result])})
        elif message["role"] != "system":
            messages.append(message)
    return replace(request, messages=messages, tools=None)


def calls_from_content(reply: Reply) -> Reply:
    """A block that is not a well-formed list of calls stays in the content, as on a server."""
    reply = replace(reply, convention=(CONVENTION,))
    before, opened, rest = reply.content.partition("<tool_call>")
    block, _, after = rest.partition("</tool_call>")
    listed = decode_body(block)
    listed = [listed] if isinstance(listed, dict) else listed
    if not opened or not isinstance(listed, list) or not all(map(_is_call, listed)):
        return reply
    calls = tuple(
        {"function": {"name": call["name"], "arguments": call.get("arguments")}} for call in listed
    )
    return replace(reply, content=before.strip() if calls else before + after, tool_calls=calls)


def _is_call(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("name"), str)


def _written(message: Json) -> str:
    calls = [
        {"name": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
        for call in message["tool_calls"]
    ]
    return f"{message['content'] or ''}<tool_call>{to_json(calls)}</tool_call>"
