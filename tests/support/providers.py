"""Loopback stand-ins that speak a provider's wire format and refuse what it documents refusing.

Each plays a script, one turn for each request that it accepts, and reasons on every turn.
"""

import json
import re
from dataclasses import dataclass

from tests.support.loopback import Response, completion

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


@dataclass
class Turn:
    """`calls` are (name, arguments). Arguments in bytes go into the body as they are."""

    text: str = ""
    calls: tuple = ()
    ids: tuple | None = None


class Refused(Exception):
    def __init__(self, message, param=None):
        super().__init__(message)
        self.param = param


def require(condition, message, param=None):
    if not condition:
        raise Refused(message, param)


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects(item)


def require_strict(schema, param):
    for found in objects(schema):
        if "properties" in found:
            is_closed = found.get("additionalProperties") is False
            require(is_closed, "Invalid schema: 'additionalProperties' must be false", param)
            is_full = set(found.get("required", ())) == set(found["properties"])
            require(is_full, "Invalid schema: 'required' must list every property", param)


def require_answered(calls, results):
    require(all(calls) and len(set(calls)) == len(calls), "call ids must be unique")
    require(calls == results, "each call must be followed by its result")


def require_call(name, arguments):
    require(NAME.fullmatch(name), "the name does not match the pattern")
    try:
        require(isinstance(json.loads(arguments), dict), "arguments must be an object")
    except ValueError:
        raise Refused("arguments must be JSON") from None


class Provider:
    def __init__(self, *script, refuses=()):
        self.script = list(script)
        self.refuses = refuses
        self.refusals = []
        self.played = 0
        self._verbatim = {}

    def __call__(self, received):
        try:
            require(re.fullmatch(self.path, received.path), f"nothing at {received.path}")
            for name in self.refuses:
                require(name not in received.body, f"Unsupported parameter: '{name}'", name)
            self.check(received.body)
        except Refused as why:
            self.refusals.append(str(why))
            return Response(self.error(str(why), why.param), 400)
        turn = self.script[min(self.played, len(self.script) - 1)]
        self.played += 1
        if not isinstance(turn, Turn):
            return turn
        ids = turn.ids or [f"id_{self.played}_{index}" for index in range(len(turn.calls))]
        calls = [(i, name, self._mark(a)) for i, (name, a) in zip(ids, turn.calls, strict=True)]
        payload = json.dumps(self.write(turn.text, calls, received.body)).encode()
        for mark, verbatim in self._verbatim.items():
            payload = payload.replace(json.dumps(mark).encode(), verbatim)
        return Response(payload)

    def error(self, message, param):
        return {"error": {"type": "invalid_request_error", "message": message, "param": param}}

    def _mark(self, arguments):
        if not isinstance(arguments, bytes):
            return arguments
        mark = f"verbatim-{len(self._verbatim)}"
        self._verbatim[mark] = arguments
        return mark


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class Chat(Provider):
    path = "/v1/chat/completions"

    def check(self, body):
        messages = body["messages"]
        for tool in body.get("tools", ()):
            require(NAME.fullmatch(tool["function"]["name"]), "the name does not match the pattern")
            if tool["function"].get("strict"):
                require_strict(tool["function"]["parameters"], "tools[0].function.parameters")
        wanted = body.get("response_format", {})
        require_strict(wanted, "response_format")
        if wanted.get("type") == "json_object":
            require("json" in str(messages).lower(), "'messages' must contain the word 'json'")
        calls = [call for message in messages for call in message.get("tool_calls") or ()]
        for call in calls:
            require_call(**call["function"])
        results = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
        require_answered([call["id"] for call in calls], results)
        for message in messages:
            require(message.get("content") or message.get("tool_calls"), "content is empty")
            require("carry" not in message, "Unknown parameter: 'carry'")

    def write(self, text, calls, body):
        listed = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": _as_text(given)}}
            for id, name, given in calls
        ]
        message = {"content": text or None, **({"tool_calls": listed} if listed else {})}
        return completion(message, "tool_calls" if calls else "stop")


class DeepSeek(Chat):
    def check(self, body):
        super().check(body)
        require(
            all(m.get("reasoning_content") for m in body["messages"] if m.get("tool_calls")),
            "The `reasoning_content` in the thinking mode must be passed back to the API.",
        )

    def write(self, text, calls, body):
        written = super().write(text, calls, body)
        written["choices"][0]["message"]["reasoning_content"] = f"thought {self.played} {text}"
        return written


class Responses(Provider):
    path = "/v1/responses"

    def check(self, body):
        for name in ("stop", "seed", "messages", "response_format", "max_tokens"):
            require(name not in body, f"Unknown parameter: '{name}'", name)
        for tool in body.get("tools", ()):
            require(NAME.fullmatch(tool.get("name", "")), "Missing 'tools[0].name'")
            if tool.get("strict", True):
                require_strict(tool["parameters"], "tools[0].parameters")
        items, wanted = body["input"], body.get("text", {}).get("format", {})
        require_strict(wanted, "text.format.schema")
        require(wanted.get("type") != "json_schema" or "name" in wanted, "Missing a format's name")
        if wanted.get("type") == "json_object":
            require("json" in str(items).lower(), "input must contain the word 'json'")
        calls = [item for item in items if item.get("type") == "function_call"]
        for call in calls:
            require_call(call["name"], call["arguments"])
        results = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        require_answered([call["call_id"] for call in calls], results)
        ids = [item["id"] for item in items if "id" in item]
        require(len(set(ids)) == len(ids), "Duplicate item found")
        for item, following in zip(items, [*items[1:], {}], strict=True):
            kind, _, turn = item.get("id", "").partition("_")
            if kind == "rs":
                require(item.get("encrypted_content"), "Items are not persisted without `store`")
                require("id" in following, "reasoning came without its required following item")
            elif kind:
                is_led_to = f"rs_{turn.partition('_')[0]}" in ids
                require(is_led_to, "an item came without its required 'reasoning' item")

    def write(self, text, calls, body):
        turn = self.played
        output = [{"type": "reasoning", "id": f"rs_{turn}", "summary": []}]
        if "reasoning.encrypted_content" in body.get("include", ()):
            output[0]["encrypted_content"] = f"sealed-{turn}"
        if text:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            phase = "commentary" if calls else "final_answer"
            message = {"type": "message", "id": f"msg_{turn}", "role": "assistant"}
            output.append(message | {"phase": phase, "content": content})
        for index, (id, name, given) in enumerate(calls):
            call = {"type": "function_call", "id": f"fc_{turn}_{index}", "call_id": id}
            output.append(call | {"name": name, "arguments": _as_text(given)})
        usage = {"input_tokens": 100, "output_tokens": 10}
        return {"object": "response", "status": "completed", "output": output, "usage": usage}


class Anthropic(Provider):
    path = "/v1/messages"

    def check(self, body):
        require("max_tokens" in body, "max_tokens: Field required")
        for name in ("response_format", "seed", "stop"):
            require(name not in body, f"{name}: Extra inputs are not permitted")
        for tool in body.get("tools", ()):
            require(NAME.fullmatch(tool["name"]), "the name does not match the pattern")
        blocks = [block for message in body["messages"] for block in message["content"]]
        require(all(message["content"] for message in body["messages"]), "content is empty")
        calls = [block for block in blocks if block["type"] == "tool_use"]
        for call in calls:
            require_call(call["name"], json.dumps(call["input"]))
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        require_answered([call["id"] for call in calls], results)
        for block in blocks:
            require(block["type"] != "text" or block["text"].strip(), "text blocks must have text")
            if block["type"] == "thinking":
                require(block["signature"] == f"signed {block['thinking']}", "Invalid `signature`")
        if "thinking" in body:
            only_one = "`temperature` may only be set to 1 when thinking is enabled"
            require(body.get("temperature", 1) == 1, only_one)
            for message in body["messages"]:
                kinds = [block["type"] for block in message["content"]]
                is_in_order = "tool_use" not in kinds or kinds[0] == "thinking"
                require(is_in_order, "Expected `thinking`, but found `tool_use`")

    def write(self, text, calls, body):
        content, thought = [], f"thought {self.played}"
        if "thinking" in body:
            content += [{"type": "thinking", "thinking": thought, "signature": f"signed {thought}"}]
        if forced := body.get("tool_choice", {}).get("name"):
            text, calls = "", [("forced", forced, json.loads(text))]
        content += [{"type": "text", "text": text}] if text else []
        content += [{"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a in calls]
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": "tool_use" if calls else "end_turn",
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }

    def error(self, message, param):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}


class Gemini(Provider):
    path = r"/v1/models/[\w.-]+:generateContent"

    def check(self, body):
        for found in objects(body.get("tools")):
            for key in ("strict", "additionalProperties"):
                require(key not in found, f'Unknown name "{key}"')
        waiting = []
        for content in body["contents"]:
            parts = content["parts"]
            require(parts and all(part.get("text") != "" for part in parts), "a part is empty")
            answered = [found["name"] for found in self._field(parts, "function_response")]
            require(answered == waiting, "function responses must match the function calls")
            waiting = [found["name"] for found in self._field(parts, "function_call")]
            for name in waiting:
                require(re.fullmatch(r"[A-Za-z_][\w.:-]{0,63}", name, re.ASCII), "Invalid name")
            if waiting:
                first = next(part for part in parts if self._field([part], "function_call"))
                require(first.get("thoughtSignature"), "a call is missing a thought_signature")

    def write(self, text, calls, body):
        parts = [{"text": text}] if text else []
        for _, name, given in calls:
            parts.append({"functionCall": {"name": name, "args": given}})
        if parts:
            parts[-len(calls)]["thoughtSignature"] = f"c2lnbmV{self.played}"
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {
                "promptTokenCount": 100,
                "candidatesTokenCount": 10,
                "totalTokenCount": 110,
            },
        }

    def error(self, message, param):
        return {"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}

    def _field(self, parts, name):
        """The API takes a field in either spelling."""
        camel = re.sub(r"_(.)", lambda found: found[1].upper(), name)
        return [part[key] for part in parts for key in (name, camel) if key in part]


class Ollama(Provider):
    path = "/api/chat"

    def check(self, body):
        require(body.get("stream") is False, "a reply is streamed unless `stream` is false")
        for message in body["messages"]:
            require(isinstance(message.get("content", ""), str), "cannot unmarshal content")
            for call in message.get("tool_calls", ()):
                is_object = isinstance(call["function"]["arguments"], dict)
                require(is_object, "cannot unmarshal string into arguments")

    def write(self, text, calls, body):
        message = {"role": "assistant", "content": text, "thinking": f"thought {self.played}"}
        if calls:
            message["tool_calls"] = [{"function": {"name": n, "arguments": a}} for _, n, a in calls]
        counts = {"prompt_eval_count": 100, "eval_count": 10}
        return {"model": body["model"], "message": message, "done_reason": "stop", **counts}

    def error(self, message, param):
        return {"error": message}
