"""What your own strategy or adapter is written with. See docs/extending.md."""

from bench.adapters.base import Adapter, Endpoint, Traits
from bench.errors import EndpointError, FatalError, TransientError, UnsupportedError
from bench.records import (
    Answer,
    Call,
    Calls,
    Exchange,
    Malformed,
    Reply,
    Request,
    Result,
    Step,
    Task,
    Tool,
)
from bench.strategies.base import Strategy

__all__ = [
    "Adapter",
    "Answer",
    "Call",
    "Calls",
    "Endpoint",
    "EndpointError",
    "Exchange",
    "FatalError",
    "Malformed",
    "Reply",
    "Request",
    "Result",
    "Step",
    "Strategy",
    "Task",
    "Tool",
    "Traits",
    "TransientError",
    "UnsupportedError",
]
