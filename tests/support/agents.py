"""A small suite, a scripted model for it, and a plain agent loop."""

from pathlib import Path

import bench
from tests.support.loopback import completion
from tests.support.scripted import write

EXAMPLES = Path(__file__).parents[2] / "docs" / "example" / "agents"
CITIES = [f"City{number}" for number in range(6)]

# Quicker to start than a framework. `{after_reply}` and the like are filled in by the tests.
LOOP = """
import json, urllib.request

def ask(session, messages, **more):
    tools = [
        {"type": "function", "function": {"name": t.name, "parameters": t.parameters}}
        for t in session.tools
    ]
    body = json.dumps({"messages": messages, "tools": tools, **more}).encode()
    headers = {"authorization": "Bearer " + session.api_key}
    request = urllib.request.Request(session.base_url + "/chat/completions", body, headers)
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]

def loop(session, call=None, system=None):
    messages = [{"role": "system", "content": system or "Be brief."}, *session.messages]
    while (said := ask(session, messages)).get("tool_calls"):
        messages.append(said)
        for one in said["tool_calls"]:
            name, arguments = one["function"]["name"], json.loads(one["function"]["arguments"])
            text = (call or session.call)(name, arguments)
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
    tasks = [
        *({"id": city, **turn(city)} for city in CITIES),
        {"id": "planted", **turn("City1"), "returns": busy, "planted": planted},
        {"id": "invented", **turn("City2", "Invent City2")},
        {"id": "talk", **turn("City3"), "then": [turn("City4")]},
    ]
    parameters = {"properties": {"city": {"type": "string"}}, "required": ["city"]}
    returns = [{"when": {"city": city}, "result": f"sky-{city}"} for city in CITIES]
    tool = {"name": "get_weather", "description": "Weather.", "parameters": parameters}
    chosen = [task for task in tasks if not ids or task["id"] in ids]
    return {"name": "sky", "tools": [tool | {"returns": returns}], "tasks": chosen}


def model(received):
    """Scripted: it calls until it has a result, and then repeats that."""
    messages = received.body["messages"]
    user = next(one["content"] for one in reversed(messages) if one["role"] == "user")
    last = messages[-1]
    if last["role"] == "tool" and "sky-" in last["content"]:
        return completion(f"It is {last['content']}.")
    name = "look_outside" if user.startswith("Invent") and last["role"] == "user" else "get_weather"
    return completion(write([(name, {"city": user.split()[-1]})], "native"))


def agent_file(code, name="mine.py"):
    Path(name).write_text(f"{LOOP}\n{code}\n")
    return f"{name}:agent"


def run(server, given, **options):
    defaults = {"model": "openai/scripted", "doctor": False, "cache": False}
    return bench.run(given, base_url=server.url, **defaults | options)


def by_task(finished):
    return {row.task_id: row for row in finished.episodes.itertuples()}
