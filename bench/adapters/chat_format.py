"""The Chat Completions wire format, which several adapters speak."""

from typing import Any

from bench.adapters.base import Endpoint
from bench.adapters.error_body import status_inside
from bench.adapters.faults import read_failure
from bench.adapters.stop_reasons import ended_by, is_the_models_failure, stop_reasons
from bench.adapters.wire import count, dig, text_of
from bench.errors import TransientError
from bench.helpers.text import shorten
from bench.records import Json, Reply, Request

# What reasoning models want back: DeepSeek, OpenRouter, Gemini, and Anthropic through litellm.
_CARRIED = ("reasoning_content", "reasoning_details", "extra_content", "thinking_blocks")


def request_body(request: Request, endpoint: Endpoint, cap_name: str = "max_tokens") -> Json:
    messages = [
        {key: value for key, value in message.items() if key != "carry"} | message.get("carry", {})
        for message in request.messages
    ]
    body = {
        "model": endpoint.model,
        "messages": messages,
        "tools": request.tools,
        "parallel_tool_calls": request.parallel_tool_calls,
        "response_format": request.response_format,
        "stop": request.stop,
        "temperature": request.temperature,
        "seed": request.seed,
        cap_name: request.max_tokens,
    } | request.extra
    if request.stream:
        body |= {"stream_options": {"include_usage": True}}
    # A profile removes a parameter by setting it to null.
    body |= endpoint.parameters
    if request.stream:
        body["stream"] = True
    else:
        body.pop("stream_options", None)  # refused in a plain request
    return {key: value for key, value in body.items() if value is not None}


def read_completion(body: Any, request: Request, endpoint: Endpoint) -> Reply:
    """The reply in a body that came with HTTP 200, which does not make it a good one."""
    choice = dig(body, "choices", 0)
    message = dig(choice, "message")
    reasons = stop_reasons(body)
    if not isinstance(message, dict) or is_blank(body) or "error" in reasons:
        failed = choice if dig(choice, "error") else body
        if is_the_models_failure(reasons):
            return ended_by(Reply(text_of(dig(message, "content")), raw=body), reasons)
        if dig(failed, "error"):
            return read_failure(status_inside(failed), failed, request, endpoint)
        raise TransientError(f"the response holds no reply: {shorten(str(body), 200)}")

    calls = message.get("tool_calls") or []
    if not calls and isinstance(message.get("function_call"), dict):
        calls = [{"function": message["function_call"]}]
    output_tokens = count(dig(body, "usage", "completion_tokens"))
    # Some servers label a cut-off call as finished, so the count outweighs the stated reason.
    at_cap = request.max_tokens is not None and output_tokens == request.max_tokens
    carry = {key: message[key] for key in _CARRIED if message.get(key)}
    if not carry and isinstance(message.get("reasoning"), str) and message["reasoning"]:
        carry = {"reasoning": message["reasoning"]}  # vLLM's name; others send it beside their own
    reply = Reply(
        content=text_of(message.get("content")),
        tool_calls=tuple(
            call if isinstance(call, dict) else {}
            for call in (calls if isinstance(calls, list) else [calls])
        ),
        truncated=at_cap,
        refusal=text_of(message.get("refusal")) or None,
        carry=carry,
        input_tokens=count(dig(body, "usage", "prompt_tokens")),
        output_tokens=output_tokens,
        cached_tokens=count(dig(body, "usage", "prompt_tokens_details", "cached_tokens")),
        raw=body,
        cache_write_tokens=count(
            dig(body, "usage", "prompt_tokens_details", "cache_write_tokens")
            or dig(body, "usage", "cache_creation_input_tokens")
            or None
        ),
    )
    return ended_by(reply, reasons)


def is_blank(body: Any) -> bool:
    """Whether no output, finish reason or count in a completion shows that a model ran."""
    choice = dig(body, "choices", 0)
    message = dig(choice, "message")
    if not isinstance(message, dict) or choice.get("finish_reason"):
        return False
    has_output = any(value for key, value in message.items() if key != "role")
    return not (has_output or dig(body, "usage", "completion_tokens"))
