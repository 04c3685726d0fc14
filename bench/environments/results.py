"""Word a real tool's results and errors, alike for Python functions and MCP servers."""

from collections.abc import Iterable

from bench.errors import EndpointError, InputError
from bench.helpers.text import encodable, to_json
from bench.records import Result
from bench.suites.tool_sources import ToolSource

MAX_RESULT = 100_000  # characters


def fitted(text: str, source: ToolSource) -> str:
    """Without keys or the path of the workspace's copy, and short enough to send."""
    text = encodable(source.redact(text))
    return text if len(text) <= MAX_RESULT else f"{text[:MAX_RESULT]} [cut off]"


def overdue(source: ToolSource, name: str) -> Result:
    message = f"{name} gave no result in {source.timeout_s:g} s."
    return Result(to_json({"error": message, "retry": True}), "passing")


def lost(source: ToolSource, name: str, said: str) -> EndpointError:
    return EndpointError(f"{source.label} was lost during a call to {name}.{said}")


def require_tools(source: ToolSource, wanted: set[str], listed: Iterable[str]) -> None:
    if gone := wanted - set(listed):
        raise InputError(f'{source.label} no longer has the tool "{min(gone)}". Run again.')
