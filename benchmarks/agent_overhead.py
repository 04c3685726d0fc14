"""What the recording address adds to an agent's request, beside a direct call to the same server.

python benchmarks/agent_overhead.py [EPISODES]

Each figure is the median of five whole runs, with the reply cache on and empty. The server is a
scripted one in another process, and the agent has processes of its own, so the CPU time of this
process is bench's alone. A run whose agent calls the server directly is subtracted from it.
"""

import http.client
import json
import multiprocessing
import os
import socket
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

TURNS = 8
ROUNDS = 5  # the ways take turns, so that a change of load falls on all of them
PARAMETERS = {
    "type": "object",
    "properties": {name: {"type": "string", "description": f"The {name}."} for name in "abcd"},
}
TOOLS = [
    {"name": f"tool_{n}", "description": "Look a record up. " * 10, "parameters": PARAMETERS}
    for n in range(10)
]
WAYS = {
    "direct": ("chat/completions", False),
    "Chat Completions": ("chat/completions", False),
    "Chat Completions, streamed": ("chat/completions", True),
    "Responses": ("responses", False),
    "Responses, streamed": ("responses", True),
}


def call(turn: int) -> dict[str, str]:
    return {"name": "tool_0", "arguments": json.dumps({"a": str(turn)})}


def body_of(route: str, user: str, turns: int) -> dict[str, Any]:
    """A conversation after `turns` calls: 6 to 11 kB."""
    said: list[Any] = [{"role": "system", "content": "Be brief. " * 100}]
    said.append({"role": "user", "content": user})
    for turn in range(turns):
        name, result = f"c{turn}", "A record. " * 50
        if route == "responses":
            said.append({"type": "function_call", "call_id": name, **call(turn)})
            said.append({"type": "function_call_output", "call_id": name, "output": result})
        else:
            made = {"id": name, "type": "function", "function": call(turn)}
            said.append({"role": "assistant", "tool_calls": [made]})
            said.append({"role": "tool", "tool_call_id": name, "content": result})
    if route == "responses":
        return {"input": said, "tools": [{"type": "function", **tool} for tool in TOOLS]}
    return {"messages": said, "tools": [{"type": "function", "function": one} for one in TOOLS]}


def agent(session: Any) -> str:
    """Answers with the seconds that each of its requests took."""
    way = session.user.partition(":")[0]
    route, streamed = WAYS[way]
    url = urlsplit(os.environ["DIRECT_URL"] if way == "direct" else session.base_url)
    connection, seconds = http.client.HTTPConnection(url.netloc), []
    for turn in range(TURNS):
        body = json.dumps(body_of(route, session.user, turn) | {"stream": streamed}).encode()
        began = time.perf_counter()
        connection.request("POST", f"/v1/{route}", body, {"authorization": session.api_key})
        response = connection.getresponse()
        text = response.read()
        seconds.append(time.perf_counter() - began)
        assert response.status == 200 and b"tool_0" in text, text
    return json.dumps(seconds)


def serve(listening: socket.socket) -> None:
    from aiohttp import web

    async def complete(request: web.Request) -> web.Response:
        turn = len((await request.json())["messages"]) // 2 - 1
        calls = [{"id": f"c{turn}", "type": "function", "function": call(turn)}]
        choice = {"message": {"role": "assistant", "tool_calls": calls}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 2000, "completion_tokens": 20}
        return web.json_response({"choices": [choice], "usage": usage})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, sock=listening, print=None)


def measure(way: str, episodes: int, url: str) -> tuple[float, float]:
    """The CPU seconds of bench for a whole run, and the median seconds of a request."""
    import bench

    tasks = [
        {"id": f"t{n}", "user": f"{way}: {n}", "expect": {"calls": []}} for n in range(episodes)
    ]
    with tempfile.TemporaryDirectory() as folder:
        options = {"out": Path(folder, "run"), "cache_dir": Path(folder, "cache"), "doctor": False}
        options |= {"agent": f"{Path(__file__).resolve()}:agent", "base_url": url, "concurrency": 1}
        began = time.process_time()
        run = bench.run({"tools": TOOLS, "tasks": tasks}, "openai/scripted", **options)
        cpu = time.process_time() - began
        assert set(run.episodes["turns"]) == {0 if way == "direct" else TURNS}
        return cpu, statistics.median(s for one in run.episodes["final"] for s in json.loads(one))


def main(episodes: int) -> None:
    listening = socket.create_server(("127.0.0.1", 0))
    url = os.environ["DIRECT_URL"] = f"http://127.0.0.1:{listening.getsockname()[1]}/v1"
    multiprocessing.Process(target=serve, args=(listening,), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure("Chat Completions", 1, url)  # for the imports
        rounds = [{way: measure(way, episodes, url) for way in WAYS} for _ in range(ROUNDS)]
    requests = episodes * TURNS
    for way in WAYS:
        added = [(one[way][0] - one["direct"][0]) / requests * 1000 for one in rounds]
        waited = statistics.median(one[way][1] for one in rounds) * 1000
        cpu = f"{statistics.median(added):.1f} ms of CPU added ({min(added):.1f}-{max(added):.1f})"
        print(f"{way}: {cpu}, median request {waited:.1f} ms")
    print(f"{ROUNDS} rounds of {requests} requests each; load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
