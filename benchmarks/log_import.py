"""CPU time of `bench import logs`, beside that of only parsing the same file's JSON."""

import argparse
import json
import tempfile
import time
from pathlib import Path

from bench.importing.logs.importer import import_log
from bench.importing.logs.writing import text_of

SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
TOOLS = [{"type": "function", "function": {"name": "track", "parameters": SCHEMA}}]


def conversation(number: int) -> str:
    """Two requests: one that gets a call, and one that gets the answer."""
    function = {"name": "track", "arguments": json.dumps({"order": f"A-{number}"})}
    messages = [
        {"role": "user", "content": f"Where is order A-{number}?"},
        {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
        {"role": "tool", "tool_call_id": "c", "content": '{"in": "Oslo"}'},
        {"role": "assistant", "content": "In Oslo."},
    ]
    return "".join(json.dumps({"messages": messages[:n], "tools": TOOLS}) + "\n" for n in (2, 4))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, nargs="+", default=[1000, 10_000])
    for count in parser.parse_args().conversations:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "log.jsonl")
            path.write_text("".join(map(conversation, range(count))))
            start = time.process_time()
            text_of(log := import_log(path))
            middle = time.process_time()
            list(map(json.loads, path.read_text().splitlines()))
            parsing = time.process_time() - middle
        print(f"{len(log.tasks):,} tasks: {middle - start:.2f} s; json.loads alone {parsing:.2f} s")
