"""A model that calls get_weather and then answers. Its argument is each reply's delay in seconds.

A streamed reply has 50 chunks, spread over that delay.
It prints its port. `GET /tally` gives the episodes that it has ended since the last such call,
and the seconds from their first request to their last reply.
"""

import asyncio
import json
import socket
import sys
import time

from aiohttp import web

DELAY_S = float(sys.argv[1])


def completion(message: dict[str, object], finish: str) -> bytes:
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    usage = {"prompt_tokens": 300, "completion_tokens": 20, "total_tokens": 320}
    about = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return json.dumps({**about, "choices": [choice], "usage": usage}).encode()


FUNCTION = {"name": "get_weather", "arguments": '{"city": "Paris"}'}
CALL = completion(
    {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": FUNCTION}]},
    "tool_calls",
)
ANSWER = completion({"content": "It is 18 degrees and clear in Paris."}, "stop")


def stream(deltas: list[dict[str, object]], finish: str) -> list[bytes]:
    about = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    choices = [[{"index": 0, "delta": delta, "finish_reason": None}] for delta in deltas]
    chunks = [{**about, "choices": one} for one in choices]
    chunks.append({**about, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    chunks.append({**about, "choices": [], "usage": json.loads(ANSWER)["usage"]})
    events = [f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks]
    assert len(events) == CHUNKS
    return [*events[:-1], events[-1] + b"data: [DONE]\n\n"]


CHUNKS = 50
OPENING = {"index": 0, "id": "c1", "type": "function", "function": FUNCTION | {"arguments": ""}}
PIECES = [{"index": 0, "function": {"arguments": c}} for c in FUNCTION["arguments"].ljust(47)]
CALL_EVENTS = stream([{"tool_calls": [piece]} for piece in (OPENING, *PIECES)], "tool_calls")
ANSWER_EVENTS = stream(
    [{"content": c} for c in "It is 18 degrees and clear in Paris.".ljust(48)], "stop"
)

tally: dict[str, float] = {}


async def complete(request: web.Request) -> web.StreamResponse:
    tally.setdefault("began", time.monotonic())
    has_result = b"tool_call_id" in await request.read()
    if b'"stream":true' in await request.read():
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        tally["episodes"] = tally.get("episodes", 0) + has_result
        for event in ANSWER_EVENTS if has_result else CALL_EVENTS:
            await asyncio.sleep(DELAY_S / CHUNKS)
            await response.write(event)
        tally["ended"] = time.monotonic()
        return response
    if DELAY_S:
        await asyncio.sleep(DELAY_S)
    tally.update(episodes=tally.get("episodes", 0) + has_result, ended=time.monotonic())
    return web.Response(body=ANSWER if has_result else CALL, content_type="application/json")


async def report(_: web.Request) -> web.Response:
    counted = {"episodes": tally["episodes"], "seconds": tally["ended"] - tally["began"]}
    tally.clear()
    return web.json_response(counted)


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.get("/tally", report)])
    listener = socket.create_server(("127.0.0.1", 0), backlog=512)
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None, backlog=512)
