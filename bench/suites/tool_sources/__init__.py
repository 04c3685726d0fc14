"""Read tools from where they already live: a file, Python code, or an MCP server."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bench.suites.tool_sources.reading import read_sources, read_tools
    from bench.suites.tool_sources.source import ToolSource

__all__ = ["ToolSource", "read_sources", "read_tools"]


def __getattr__(name: str) -> Any:
    # Lazy, so that the process of a tool or an agent does not wait for the suite's format.
    if name in __all__:
        module = "source" if name == "ToolSource" else "reading"
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
