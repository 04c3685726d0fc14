"""Records to JSON values and back."""

import functools
from dataclasses import fields
from typing import Any

from bench.records import (
    Answer,
    Call,
    Calls,
    Delivery,
    Episode,
    Json,
    Judgement,
    Malformed,
    Outcome,
    Reply,
    Result,
    Step,
)
from bench.store.migrations import delivery_from_words

_READINGS = {"calls": Calls, "answer": Answer, "malformed": Malformed}


def dump(record: Any) -> Json:
    """A record's fields, without those at their default."""
    kind: type = type(record)
    return {
        name: value
        for name, default, is_collection in _fields(kind)
        if (value := getattr(record, name)) != default and (value or not is_collection)
    }


@functools.cache
def _fields(kind: type) -> list[tuple[str, Any, bool]]:
    return [(one.name, one.default, callable(one.default_factory)) for one in fields(kind)]


def load_reply(data: Json) -> Reply:
    if "convention" in data:
        delivery = delivery_from_words(data["convention"])
        data = {"enforced": delivery.enforced, "dropped": delivery.dropped, **data}
    return Reply(**_with_tuples(data, "tool_calls", "convention", "dropped", "oddities"))


def load_delivery(data: Json) -> Delivery:
    return Delivery(**_with_tuples(data, "dropped", "remarks"))


def dump_episode(episode: Episode) -> Json:
    data = {**dump(episode), "steps": [_dump_step(step) for step in episode.steps]}
    if episode.user_replies:
        data["user_replies"] = list(map(dump, episode.user_replies))
    if given := episode.judgement:
        data["judgement"] = dump(given) | {"replies": list(map(dump, given.replies))}
    return data


def load_episode(data: Json) -> Episode:
    loaded: Json = {"steps": tuple(map(_load_step, data["steps"]))}
    if replies := data.get("user_replies"):
        loaded["user_replies"] = tuple(map(load_reply, replies))
    if given := data.get("judgement"):
        replies = tuple(map(load_reply, given["replies"]))
        loaded["judgement"] = Judgement(**given | {"replies": replies})
    return Episode(**data | loaded)


def _dump_step(step: Step) -> Json:
    reading = dump(step.reading)
    if step.calls:
        reading["calls"] = [dump(call) for call in step.calls]
    if "outside" in reading:
        reading["outside"] = [dump(call) for call in reading["outside"]]
    return {
        "kind": type(step.reading).__name__.lower(),
        "reading": reading,
        "reply": dump(step.reply) if step.reply else None,
        "results": [dump(result) for result in step.results],
        "user_reply": step.user_reply,
        **({"outcome": dump(step.outcome)} if step.outcome else {}),
        **({} if step.output is None else {"output": step.output, "crashed": step.crashed}),
        **({"by_code": True} if step.by_code else {}),
    }


def _load_step(data: Json) -> Step:
    reading = _with_tuples(data["reading"], "repairs", "leaked")
    for name in reading.keys() & {"calls", "outside"}:
        reading[name] = tuple(Call(**call) for call in reading[name])
    return Step(
        _READINGS[data["kind"]](**reading),
        None if data["reply"] is None else load_reply(data["reply"]),
        tuple(Result(**result) for result in data["results"]),
        data["user_reply"],
        data.get("output"),
        data.get("crashed", False),
        outcome=Outcome(**data["outcome"]) if "outcome" in data else None,
        by_code=data.get("by_code", False),
    )


def _with_tuples(data: Json, *names: str) -> Json:
    return data | {name: tuple(data[name]) for name in names if name in data}
