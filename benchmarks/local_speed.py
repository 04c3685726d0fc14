"""Tokens a second of the embedded model, beside llama.cpp's own `llama-bench` on the same file."""

import argparse
import asyncio
import json
import os
import subprocess
import time
from dataclasses import replace

from bench.adapters import profiles
from bench.adapters.base import Endpoint
from bench.adapters.local.adapter import LocalAdapter
from bench.adapters.local.weights import gguf_file
from bench.records import Request

PROMPT_TOKENS = 256
OUTPUT_TOKENS = 48


def request(user: str, max_tokens: int) -> Request:
    system = {"role": "system", "content": " word" * PROMPT_TOKENS}
    return Request([system, {"role": "user", "content": user}], max_tokens=max_tokens)


async def ours(endpoint: Endpoint, at_once: int) -> tuple[float, float]:
    """By the clock, so the times hold our HTTP requests and the copying between slots too."""
    adapter = LocalAdapter(replace(endpoint, concurrency=at_once, parameters={"ignore_eos": True}))
    try:
        await adapter.start()
        began = time.perf_counter()
        first = await asyncio.gather(*(adapter.complete(request("Go", 1)) for _ in range(at_once)))
        read = time.perf_counter()
        asked = (adapter.complete(request("Go", OUTPUT_TOKENS)) for _ in range(at_once))
        written = sum(reply.output_tokens or 0 for reply in await asyncio.gather(*asked))
        taken = sum(reply.input_tokens or 0 for reply in first)
        return taken / (read - began), written / (time.perf_counter() - read)
    finally:
        await adapter.aclose()


def theirs(program: str, endpoint: Endpoint) -> tuple[float, float]:
    sizes = ["-p", PROMPT_TOKENS, "-n", OUTPUT_TOKENS, "-r", 1, "-t", os.cpu_count()]
    command = [program, "-m", gguf_file(endpoint.model), *sizes, "-o", "json"]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
    reading, writing = json.loads(done.stdout)
    return reading["avg_ts"], writing["avg_ts"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llama-bench", default="llama-bench", help="the program's path")
    program, endpoint = parser.parse_args().llama_bench, profiles.resolve("local", None)
    rows = {
        "`llama-bench`, one sequence": theirs(program, endpoint),
        "bench, one request": asyncio.run(ours(endpoint, 1)),
        "bench, four that share a prompt, in all": asyncio.run(ours(endpoint, 4)),
    }
    print("| Tokens a second | Prompt | Output |\n|---|--:|--:|")
    for name, (prompt, output) in rows.items():
        print(f"| {name} | {prompt:.0f} | {output:.1f} |")


if __name__ == "__main__":
    main()
