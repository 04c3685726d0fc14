"""Find the requests to a model among a log's rows, whatever wrote each of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from bench.importing.logs import attributes, langfuse
from bench.importing.logs.rows import SkippedRows
from bench.importing.logs.spans import SpanReader
from bench.suites.task_sources import requests
from bench.suites.task_sources.requests import LoggedRequest

MAX_MESSAGES = 2000  # in one conversation

_HOLDERS = ("observations", "data", "traces", "trace", "spans")  # a page, or a download
_UNKNOWN = (
    "holds no request to a model. A row has `messages`, or a `request` and its `response`, "
    "or is a span or a Langfuse observation."
)


def requests_in(
    rows: Iterable[tuple[int, Any]], skipped: SkippedRows
) -> tuple[list[tuple[int, LoggedRequest]], dict[str, Any]]:
    """Each request with its line, and the results that only tools' own spans hold."""
    spans = SpanReader()
    found: list[tuple[int, LoggedRequest]] = []
    for line, outer in rows:
        for row in _unpacked(outer):
            try:
                found += [(line, request) for request in _of_row(line, row, spans)]
            except ValueError as why:
                skipped.add(line, why)
            except (AttributeError, LookupError, TypeError, RecursionError):
                skipped.add(line, _UNKNOWN)
    found += spans.requests(skipped)
    found.sort(key=lambda pair: pair[0])
    return list(_continued(found, skipped)), spans.results


def _unpacked(row: Any) -> list[Any]:
    level = [row]
    for _ in range(3):  # a session has traces, which have observations
        level = [inner for outer in level for inner in _held_by(outer) or [outer]]
    return level


def _held_by(row: Any) -> list[Any]:
    if isinstance(row, dict) and not row.keys() & {"messages", "request"}:
        for held in map(row.get, _HOLDERS):
            if isinstance(held, list) and held and isinstance(held[0], dict):
                return held
            if isinstance(held, dict) and "observations" in held:
                return [held]
    return []


def _of_row(line: int, row: Any, spans: SpanReader) -> list[LoggedRequest]:
    if isinstance(row, list):
        row = {"messages": row}
    if (generations := langfuse.requests_in(row)) is not None:
        return generations
    if request := requests.find(row):
        return [request]
    if (records := attributes.records_in(row)) is None:
        raise ValueError(_UNKNOWN)
    for record in records:
        spans.add(line, record)
    return []


def _continued(
    found: list[tuple[int, LoggedRequest]], skipped: SkippedRows
) -> Iterator[tuple[int, LoggedRequest]]:
    """With the messages that `previous_response_id` stands for."""
    by_id = {str(request.id): request for _, request in found if request.id}
    for line, request in found:
        chain, count = [request], len(request.messages)
        while count <= MAX_MESSAGES and (earlier := by_id.get(str(chain[-1].previous_id))):
            chain.append(earlier)
            count += len(earlier.messages) + 1
        if count > MAX_MESSAGES:
            skipped.add(line, f"the conversation has over {MAX_MESSAGES:,} messages.")
        elif chain[-1].previous_id:
            skipped.add(line, "continues a response that is not in the log. Export that one too.")
        elif request.is_cut_off:
            skipped.add(line, "the reply was cut off or refused, so it shows no right behaviour.")
        else:
            # A response does not inherit the `instructions` of the one that it continues.
            earlier_messages = [m for one in chain[:0:-1] for m in one.messages[one.prompts :]]
            messages = [*earlier_messages, *request.messages]
            yield line, replace(request, messages=messages)
