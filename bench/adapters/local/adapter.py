"""Start llama.cpp's server when it is first needed, and talk to it as to any other."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.adapters.base import Endpoint
from bench.adapters.local import trained_format
from bench.adapters.local.slots import Slots
from bench.adapters.local.weights import gguf_file, is_smollm2
from bench.errors import FatalError, UnsupportedError
from bench.helpers.text import shorten
from bench.helpers.threads import in_background
from bench.records import Reply, Request

_GIB = 2**30
_SERVER_PARAMETERS = ("context", "memory_gb", "threads")


@dataclass(frozen=True, slots=True)
class _ChildEndpoint(Endpoint):
    """The server's key is made up for one run, so that no other local program can use it."""

    key: str = ""

    @property
    def api_key(self) -> str:
        return self.key


class LocalAdapter:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._process: subprocess.Popen[str] | None = None
        self._slots: Slots | None = None
        self._launching: asyncio.Task[Endpoint] | None = None
        self._scratch = tempfile.TemporaryDirectory(prefix="bench-")

    async def start(self) -> None:
        self._launching = self._launching or asyncio.create_task(in_background(self._launch))
        child = await self._launching
        self._slots = self._slots or Slots(
            child, self._endpoint.concurrency, Path(self._scratch.name)
        )

    async def complete(self, request: Request) -> Reply:
        await self.start()
        assert self._process and self._slots
        if self._process.poll() is not None:
            raise FatalError("the local model's process ended. Free some memory, then resume.")
        if request.tools and is_smollm2(self._endpoint.model):
            if request.tools[0]["function"].get("strict"):
                raise UnsupportedError("this model's tool format is not constrained. Use `native`.")
            reply = await self._slots.complete(trained_format.tools_into_prompt(request))
            return trained_format.calls_from_content(reply)
        reply = await self._slots.complete(request)
        return reply.as_enforced() if request.response_format else reply

    async def aclose(self) -> None:
        if self._slots:
            await self._slots.aclose()
        if self._process:
            self._process.kill()
            with self._process:  # closes its pipes and waits
                pass
        self._scratch.cleanup()

    def _launch(self) -> Endpoint:
        weights = gguf_file(self._endpoint.model)
        given, slots = self._endpoint.parameters, self._endpoint.concurrency
        needed = 1.5 * weights.stat().st_size + (1 + slots) * _GIB
        settings = {
            "path": str(weights),
            "key": secrets.token_hex(16),
            "slots": slots,
            "scratch": self._scratch.name,
            "context": given.get("context", 4096),
            "threads": given.get("threads", _usable_cores()),
            "memory_bytes": int(given["memory_gb"] * _GIB if "memory_gb" in given else needed),
        }
        with tempfile.TemporaryFile("w+", errors="replace") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("server.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                # By default OpenMP's threads spin while they wait, which is dear on a busy machine.
                env={"GOMP_SPINCOUNT": "2000", **os.environ},
                start_new_session=True,  # Ctrl-C is for us: we end the child once results are safe
            )
            assert self._process.stdin and self._process.stdout
            print(json.dumps(settings), file=self._process.stdin, flush=True)
            address = next((s.strip() for s in self._process.stdout if s.startswith("http")), None)
            if address is None:
                errors.seek(0)
                raise FatalError(
                    f"llama.cpp cannot load {weights.name} ({shorten(errors.read(), 240)}). Check "
                    "that it is a whole GGUF file, or raise `memory_gb` in a profile's parameters."
                )
        return _ChildEndpoint(
            self._endpoint.label,
            "openai",
            Path(self._endpoint.model).name,
            f"{address}/v1",
            parameters={k: v for k, v in given.items() if k not in _SERVER_PARAMETERS},
            timeout_s=self._endpoint.timeout_s,
            key=str(settings["key"]),
        )


def _usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed))
