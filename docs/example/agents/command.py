"""An agent as a command. It needs only environment variables and HTTP, as any language has."""

import json
import os
from urllib.request import Request, urlopen

env = os.environ


def post(url, body):
    headers = {
        "authorization": f"Bearer {env['BENCH_API_KEY']}",
        "content-type": "application/json",
    }
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
        return json.load(response)


messages = json.loads(env["BENCH_MESSAGES"])
tools = [{"type": "function", "function": tool} for tool in json.loads(env["BENCH_TOOLS"])]
while True:
    asked = {"model": env["BENCH_MODEL"], "messages": messages, "tools": tools}
    said = post(f"{env['BENCH_BASE_URL']}/chat/completions", asked)["choices"][0]["message"]
    if not said.get("tool_calls"):
        break
    messages.append(said)
    for call in said["tool_calls"]:
        given = {"name": call["function"]["name"]}
        given["arguments"] = json.loads(call["function"]["arguments"])
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": given}
        text = post(env["BENCH_MCP_URL"], request)["result"]["content"][0]["text"]
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
print(said["content"])
