"""Whose fault an error response is: the server's, the request's, or the model's own."""

import contextlib
import datetime
import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from bench.adapters.base import Endpoint
from bench.errors import (
    EndpointError,
    FatalError,
    ParameterError,
    RateLimitError,
    SetupError,
    TransientError,
    UnsupportedError,
)
from bench.helpers.text import encodable, shorten
from bench.records import Reply, Request

OPTIONAL_PARAMETERS = ("stop", "temperature", "seed")

_MODEL_OUTPUT = re.compile(
    r"tool_use_failed|json_validate_failed|output_parse_failed|error parsing tool call"
    r"|malformed_function_call|unexpected_tool_call|failed to parse tool call"
    r"|failed to parse input at pos|output that does not match the expected"
)
_BLOCKED = re.compile(r"content_filter|content_policy_violation|input was flagged")
_NO_CREDIT = re.compile(r"insufficient_quota|insufficient balance|credit balance is too low")
_BAD_KEY = re.compile(r"api[ _-]?key (?:is )?not valid|(?:invalid|incorrect).{0,3}api[ _-]?key")
_NO_MODEL = re.compile(
    r"model_not_found|invalid model|unknown model|not a valid model|no such model"
    r"|model.{0,120}(?:not exist|not found)"
)
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|prompt is too long")
_REFUSED = re.compile(
    r"unsupported|not support|n't support|not (?:available|allowed|permitted|enabled|implemented)"
    r"|unavailable|unrecognized|unknown (?:param|field|name|arg)|requires|deprecated"
    r"|invalid schema|invalid_function_parameters|no endpoints found|may only be|only the default"
)
_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]+)?")
_ABOUT_TOOLS = re.compile(r"\btools?\b|tool.choice|function|\bstrict\b")
_ABOUT_FORMAT = re.compile(r"response.format|json.(?:schema|object|mode)|structured|text\.format")


def read_failure(
    status: int, body: Any, request: Request, endpoint: Endpoint, retry_after: float | None = None
) -> Reply:
    """The reply, if the failure is the model's own doing. Otherwise raises an `EndpointError`."""
    error = _error_object(body)
    message = endpoint.redact(encodable(str(error.get("message") or body)))
    said = f"{error.get('code')} {error.get('type')} {message[:4000]}".lower()
    summary = f"HTTP {status}: {shorten(message, 300)}"

    if _MODEL_OUTPUT.search(said):
        written = encodable(str(error.get("failed_generation") or ""))
        return Reply(written, rejected=shorten(message, 300), raw=body)
    if _BLOCKED.search(said):
        return Reply(refusal=shorten(message, 300), raw=body)
    if status == 402 or _NO_CREDIT.search(said):
        raise FatalError(f"the account has no credit left ({summary}). Add some, then resume.")
    if status in (401, 403) or _BAD_KEY.search(said):
        raise SetupError(f"the endpoint refused access ({summary}). {_key_fix(endpoint)}")
    if status not in (408, 409, 429, 502, 503, 504) and not _TOO_LONG.search(said):
        _raise_if_refused(request, said, str(error.get("param")), summary)
    if status in (404, 405) or (status < 429 and _NO_MODEL.search(said)):
        raise SetupError(
            f'{endpoint.public_url or "the provider"} does not serve "{endpoint.model}" '
            f"({summary}). Check the model's name, and the URL, which usually ends in /v1."
        )
    if status in (408, 409, 429) or status >= 500:
        raise (RateLimitError if status == 429 else TransientError)(summary, retry_after)
    fix = (
        " Give the model a longer context, or lower --max-turns." if _TOO_LONG.search(said) else ""
    )
    raise EndpointError(summary + fix)


def _key_fix(endpoint: Endpoint) -> str:
    if endpoint.api_key_env:
        return f"{'Check' if endpoint.api_key else 'Set'} {endpoint.api_key_env}."
    if endpoint.finds_own_key:
        return "Check the provider's key variable."
    return "No key was sent: write a profile with this base_url and an api_key_env."


def _raise_if_refused(request: Request, said: str, parameter: str, summary: str) -> None:
    is_refusal = _REFUSED.search(said) is not None
    for name in (*OPTIONAL_PARAMETERS, "max_tokens"):
        named = parameter == name or re.search(rf"(?<![a-z]){name}(?![a-z])", said)
        if is_refusal and named and getattr(request, name) is not None:
            raise ParameterError(summary, name)
    for used, words in ((request.tools, _ABOUT_TOOLS), (request.response_format, _ABOUT_FORMAT)):
        if used and (words.match(parameter) or (is_refusal and words.search(said))):
            raise UnsupportedError(f"the endpoint refuses it ({summary})")


def _error_object(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # Gemini wraps its error in a list
        body = body[0]
    error = body.get("error", body) if isinstance(body, dict) else body
    return error if isinstance(error, dict) else {"message": error}


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """In seconds, from `retry-after-ms`, or from `Retry-After` as seconds or as a date."""
    if _NUMBER.fullmatch(milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if _NUMBER.fullmatch(after := headers.get("retry-after", "")):
        return float(after)
    if not (then := _moment(after)):
        return None
    # By the server's own clock, since ours may differ.
    now = _moment(headers.get("date", "")) or datetime.datetime.now(datetime.UTC)
    return max(0.0, (then - now).total_seconds())


def _moment(date: str) -> datetime.datetime | None:
    with contextlib.suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(date)
        return moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)
    return None


def status_inside(body: Any) -> int:
    """The status of a failure that a gateway reported under HTTP 200."""
    code = _error_object(body).get("code")
    return code if isinstance(code, int) and 400 <= code < 600 else 502


def causes_of(error: BaseException | None) -> list[BaseException]:
    """An exception and those that it wraps."""
    causes: list[BaseException] = []
    while error is not None and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    return causes


def is_unreachable(error: BaseException) -> bool:
    """Goes by class names, since three HTTP libraries are in play."""
    kinds = {type(cause).__name__ for cause in causes_of(error)}
    # The SDK's aiohttp transport calls a hang-up or a slow reply a ConnectTimeout too.
    was_connected = kinds & {"ServerDisconnectedError", "SocketTimeoutError", "ClientOSError"}
    return (
        bool(kinds & {"ConnectError", "ConnectTimeout", "ClientConnectorError"})
        and not was_connected
    )
