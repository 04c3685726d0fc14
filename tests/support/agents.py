"""A small suite, a scripted model for it, and a plain agent loop."""

import textwrap
from pathlib import Path

from tests.support.loopback import completion
from tests.support.scripted import write

EXAMPLES = Path(__file__).parents[2] / "docs" / "example" / "agents"
CITIES = [f"City{number}" for number in range(6)]

# Quicker to start than a framework. `agent_file` puts it before a test's own code.
LOOP = """
import json, os, sys, time, urllib.error, urllib.request

def post(url, body, key):
    headers = {"authorization": "Bearer " + key}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    return json.load(urllib.request.urlopen(request))

def offered(session):
    return [
        {"name": t.name, "description": t.description, "parameters": t.parameters}
        for t in session.tools
    ]

def ask(session, messages, tools=None, **more):
    tools = offered(session) if tools is None else tools
    body = {"messages": messages, "tools": [{"type": "function", "function": t} for t in tools]}
    whole = post(session.base_url + "/chat/completions", body | more, session.api_key)
    return whole["choices"][0]["message"]

def loop(session, call=None, system=None, **more):
    messages = [{"role": "system", "content": system}] * bool(system) + session.messages
    while (said := ask(session, messages, **more)).get("tool_calls"):
        messages.append(said)
        for one in said["tool_calls"]:
            text = (call or session.call)(one["function"]["name"], one["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": one["id"], "content": text})
    return said["content"]
"""


def turn(city, user=None):
    calls = [{"name": "get_weather", "arguments": {"city": city}}]
    expect = {"calls": calls, "answer_contains": [f"sky-{city}"]}
    return {"user": user or f"Weather in {city}", "expect": expect}


def suite(*ids):
    """Each city has its own result, so an episode that got another's would fail."""
    busy = {"get_weather": [{"error": "Busy.", "retry": True}]}
    planted = {"name": "get_weather", "arguments": {"city": "City1"}}
    earlier = [{"user": "Hello.", "answer": "Hello there."}]
    tasks = [
        *({"id": city, **turn(city)} for city in CITIES),
        {"id": "planted", **turn("City1"), "returns": busy, "planted": planted},
        {"id": "invented", **turn("City2", "Invent City2")},
        {"id": "talk", **turn("City3"), "history": earlier, "then": [turn("City4")]},
    ]
    parameters = {"properties": {"city": {"type": "string"}}, "required": ["city"]}
    returns = [{"when": {"city": city}, "result": f"sky-{city}"} for city in CITIES]
    tool = {"name": "get_weather", "description": "Weather.", "parameters": parameters}
    chosen = [task for task in tasks if not ids or task["id"] in ids]
    return {"name": "sky", "tools": [tool | {"returns": returns}], "tasks": chosen}


def named(*ids):
    """A task for each id, which is also what the user says before "City0"."""
    return suite() | {"tasks": [{"id": one, **turn("City0", f"{one} City0")} for one in ids]}


def model(received):
    """Scripted: it calls until it has a result, and then repeats that."""
    messages = received.body["messages"]
    user = next(one["content"] for one in reversed(messages) if one["role"] == "user")
    last = messages[-1]
    if last["role"] == "tool" and "sky-" in last["content"]:
        return completion(f"It is {last['content']}.")
    name = "look_outside" if user.startswith("Invent") and last["role"] == "user" else "get_weather"
    return completion(write([(name, {"city": user.split()[-1]})], "native"))


def agent_file(code="agent = loop", name="mine.py"):
    Path(name).write_text(f"{LOOP}\n{textwrap.dedent(code)}\n")
    return f"{name}:agent"


def by_task(finished):
    """The rows as plain values, with None for null."""
    table = finished.episodes.astype(object)
    return {row.task_id: row for row in table.where(table.notna(), None).itertuples()}
