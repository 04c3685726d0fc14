"""The floor: the same requests by aiohttp alone. Nothing is checked, scored or stored.

Arguments: the suite's file, the server's URL, the number of episodes, the concurrency.
"""

import asyncio
import itertools
import json
import sys
from pathlib import Path
from typing import Any

import aiohttp


async def main(suite: dict[str, Any], url: str, episodes: int, concurrency: int) -> None:
    tools = [
        {"type": "function", "function": {k: v for k, v in tool.items() if k != "returns"}}
        for tool in suite["tools"]
    ]
    result = suite["tools"][0]["returns"][0]["result"]
    tasks = itertools.islice(itertools.cycle(suite["tasks"]), episodes)

    async def ask(messages: list[Any]) -> Any:
        body = {"model": "scripted", "messages": messages, "tools": tools}
        async with session.post(f"{url}/chat/completions", json=body) as response:
            return (await response.json())["choices"][0]["message"]

    async def work() -> None:
        for task in tasks:
            messages = [
                {"role": "system", "content": suite["system"]},
                {"role": "user", "content": task["user"]},
            ]
            said = await ask(messages)
            call_id = said["tool_calls"][0]["id"]
            answer = {"role": "tool", "tool_call_id": call_id, "content": json.dumps(result)}
            await ask([*messages, said, answer])

    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(work() for _ in range(concurrency)))


if __name__ == "__main__":
    path, url, episodes, concurrency = sys.argv[1:]
    asyncio.run(main(json.loads(Path(path).read_bytes()), url, int(episodes), int(concurrency)))
