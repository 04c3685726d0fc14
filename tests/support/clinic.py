"""A suite whose `day` has no format, with a scripted model and proposer. They are test aids."""

import json
import re
from pathlib import Path

from tests.support.loopback import completion
from tests.support.running import cli
from tests.support.scripted import write

FIX = "The day, as YYYY-MM-DD."
TOOL = {
    "name": "get_slots",
    "description": "Free appointment slots.",
    "parameters": {
        "type": "object",
        "properties": {
            "day": {"type": "string", "description": "The day."},
            "kind": {"type": "string", "enum": ["checkup", "surgery"]},
        },
        "required": ["day"],
    },
}


def task(n):
    """Each two make a family."""
    arguments = {"day": f"2031-03-{n:02}"}
    return {
        "id": f"ask-{n:02}",
        "family": f"pair-{(n + 1) // 2:02}",
        "user": f"Slots on March {n}, 2031, for patient P{n:03}?",
        "expect": {"calls": [{"name": "get_slots", "arguments": arguments}]},
    }


def write_suite(path="evals/clinic.yaml", tasks=24, **keys):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    suite = {"tools": [TOOL], "tasks": [task(n) for n in range(1, tasks + 1)]} | keys
    path.write_text(json.dumps({key: value for key, value in suite.items() if value}))
    return path


def fenced(text):
    return f"First a draft:\n```\nnot this\n```\nAnd the text:\n````text\n{text}\n````"


def needs_the_format(n, shown):
    return "YYYY-MM-DD" in shown


class Clinic:
    """`passes(n, shown)` plays task n, given the tools and the system prompt as text.

    `replies` are the proposer's, and its last is repeated.
    """

    def __init__(self, *replies, passes=needs_the_format):
        self.replies = replies or (fenced(FIX),)
        self.passes = passes
        self.asked = []
        self.episodes = []
        self.fault = lambda body: None

    def __call__(self, received):
        body = received.body
        if fault := self.fault(body):
            return fault
        messages = body["messages"]
        if body["model"] != "tested":
            self.asked.append(json.dumps(messages))
            reply = self.replies[min(len(self.asked), len(self.replies)) - 1]
            return completion(reply) if isinstance(reply, str) else reply
        tokens = len(json.dumps(body)) // 4
        if messages[-1]["role"] == "tool":
            return completion("Here they are.", prompt_tokens=tokens)
        n = int(re.search(r"March (\d+)", messages[-1]["content"])[1])
        shown = json.dumps([body["tools"], messages[:-1]], ensure_ascii=False)
        self.episodes.append((n, shown))
        day = f"2031-03-{n:02}" if self.passes(n, shown) else f"March {n}"
        return completion(write([("get_slots", {"day": day})], "native"), prompt_tokens=tokens)


def tune(server, *more, suite="evals/clinic.yaml", out="tuned", proposer="openai/writer"):
    models = ["--model", "openai/tested", "--proposer", proposer, "--base-url", server.url]
    return cli("tune", "--suite", suite, *models, "--no-doctor", "--out", out, *more)


def result(out="tuned"):
    return json.loads(Path(out, "result.json").read_text("utf-8"))
