"""What bench takes from the user's own `bfcl-eval` package. None of it ships with bench."""

import functools
import importlib
import importlib.metadata
import json
from pathlib import Path
from typing import Any

from bench.errors import InputError
from bench.importing.bfcl.answers import tool_of
from bench.records import Json

# These keep their state in memory. BFCL's other classes reach the internet or the disk.
CLASSES = (
    "GorillaFileSystem",
    "MathAPI",
    "MessageAPI",
    "TwitterAPI",
    "TicketAPI",
    "TradingBot",
    "TravelAPI",
    "VehicleControlAPI",
)
INSTALL = "pip install --no-deps bfcl-eval==2026.3.23 mpmath"

_BACKENDS = "bfcl_eval.constants.executable_backend_config"


def _member(module: str, name: str) -> Any:
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"BFCL's data and multi-turn tools come from the package bfcl-eval ({error}). "
            f"Install it beside bench: {INSTALL}"
        ) from None


def data_folder() -> Path:
    return Path(_member("bfcl_eval", "__file__")).with_name("data")


@functools.cache
def tool_class(name: str) -> Any:
    if name not in CLASSES:
        raise InputError(f"bench does not run BFCL's class {name}.")
    return _member(_member(_BACKENDS, "CLASS_FILE_PATH_MAPPING")[name], name)


@functools.cache
def tools_of(name: str) -> dict[str, Json]:
    """The definitions of one class's tools, by name."""
    tool_class(name)
    file = _member(_BACKENDS, "MULTI_TURN_FUNC_DOC_FILE_MAPPING")[name]
    lines = (data_folder() / "multi_turn_func_doc" / file).read_text("utf-8").splitlines()
    return {tool["name"]: tool for tool in map(tool_of, map(json.loads, filter(None, lines)))}


def more_tools_message() -> str:
    """What BFCL's user says in the turn that brings the missing functions."""
    prompts = "bfcl_eval.constants.default_prompts"
    return str(_member(prompts, "DEFAULT_USER_PROMPT_FOR_ADDITIONAL_FUNCTION_FC"))
