"""Streamed answers for the loopback server, made from the bodies of plain ones."""

import json
from dataclasses import replace

from tests.support.loopback import Response

DONE = b"data: [DONE]\n\n"
EVENT_STREAM = {"content-type": "text/event-stream"}


def event(data, ascii=False):
    kind = f"event: {data['type']}\n" if "type" in data else ""
    return f"{kind}data: {json.dumps(data, ensure_ascii=ascii)}\n\n".encode()


def streamed(events, end=DONE, status=200):
    """`events` are JSON objects, or bytes to send as they are, or None to drop the line."""
    parts = [event(one) if isinstance(one, dict) else one for one in events]
    return Response(iter([*parts, end]), status, EVENT_STREAM)


def chunk(finish=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    about = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return {**about, "choices": [choice]}


def usage_chunk(usage):
    return chunk() | {"choices": [], "usage": usage}


def piece(index=None, id=None, name=None, arguments=None):
    """A piece of a tool call, with only the fields that are given."""
    function = {"name": name, "arguments": arguments}
    fields = {"index": index, "id": id, "type": "function" if name else None}
    fields["function"] = {key: value for key, value in function.items() if value is not None}
    return {key: value for key, value in fields.items() if value is not None}


def cut(text, size):
    return [text[start : start + size] for start in range(0, len(text or ""), size)]


def chat_events(body, size=5):
    choice = body["choices"][0]
    message = choice["message"]
    yield chunk(role="assistant")
    for key in ("reasoning_content", "reasoning", "content", "refusal"):
        yield from (chunk(**{key: part}) for part in cut(message.get(key), size))
    for index, call in enumerate(message.get("tool_calls") or ()):
        name, given = call["function"]["name"], call["function"]["arguments"]
        yield chunk(tool_calls=[piece(index, call["id"], name, "")])
        for part in cut(given if isinstance(given, str) else json.dumps(given), size):
            yield chunk(tool_calls=[piece(index, arguments=part)])
    yield chunk(choice["finish_reason"])
    if "usage" in body:
        yield usage_chunk(body["usage"])


def responses_events(body, size=5):
    body = {"id": "resp_1", **body}
    yield {"type": "response.created", "response": body | {"status": "in_progress", "output": []}}
    for index, item in enumerate(body["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}
        added = item | empty.get(item["type"], {})
        yield {"type": "response.output_item.added", **at, "item": added}
        for part in cut(item.get("arguments"), size):
            yield {"type": "response.function_call_arguments.delta", **at, "delta": part}
        for number, content in enumerate(item.get("content", ())):
            inside = at | {"content_index": number}
            yield {"type": "response.content_part.added", **inside, "part": content | {"text": ""}}
            for part in cut(content["text"], size):
                yield {"type": "response.output_text.delta", **inside, "delta": part}
        yield {"type": "response.output_item.done", **at, "item": item}
    yield {"type": f"response.{body['status']}", "response": body}


def anthropic_events(body, size=5):
    opening = {"content": [], "stop_reason": None, "usage": body["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": body | opening}
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            start, kind, key = block | {"input": {}}, "input_json_delta", "partial_json"
            text = json.dumps(block["input"])
        else:
            key = block["type"]
            start, kind, text = {"type": key, key: ""}, f"{key}_delta", block[key]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        deltas = [{"type": kind, key: part} for part in cut(text, size)]
        if "signature" in block:
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": body["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": body["usage"]}
    yield {"type": "message_stop"}


def gemini_events(body, size=5):
    candidate = body["candidates"][0]
    for part in candidate.get("content", {}).get("parts", ()):
        texts = [{"text": text} for text in cut(part.get("text"), size)]
        for one in [*texts[:-1], part | (texts[-1] if texts else {})]:
            yield {"candidates": [{"content": {"role": "model", "parts": [one]}}]}
    ending = {"content": {"role": "model", "parts": [{"text": ""}]}}
    yield body | {"candidates": [candidate | ending]}


def ollama_lines(body, size=5):
    message = body["message"]
    deltas = [{key: part} for key in ("thinking", "content") for part in cut(message[key], size)]
    deltas += [{"tool_calls": [call]} for call in message.get("tool_calls", ())]
    empty = {"role": "assistant", "content": ""}
    lines = [{"model": body["model"], "message": empty | delta, "done": False} for delta in deltas]
    for line in [*lines, body | {"message": empty, "done": True}]:
        yield json.dumps(line).encode() + b"\n"


def streaming(answer, edit=lambda events: events):
    """A server like `answer` that also streams when it is asked to, in the format of the path."""

    def serve(received):
        path, is_asked = received.path, received.body.get("stream")
        if not (is_asked or "streamGenerateContent" in path):
            return answer(received)
        path = path.partition("?")[0].replace("streamGenerate", "generate")
        plain = answer(replace(received, path=path, body=received.body | {"stream": False}))
        if isinstance(plain, Response) and plain.status != 200:
            return plain
        body = json.loads(plain.body) if isinstance(plain, Response) else plain
        if path.endswith("/api/chat"):
            lines = iter(edit(list(ollama_lines(body))))
            return Response(lines, headers={"content-type": "application/x-ndjson"})
        if path.endswith("/completions"):
            return streamed(edit(list(chat_events(body))))
        formats = {"responses": responses_events, "messages": anthropic_events}
        write = formats.get(path.rpartition("/")[2], gemini_events)
        return streamed(edit(list(write(body))), end=b"")

    return serve
