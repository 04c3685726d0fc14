"""Start and stop the capped child process that serves an embedded model."""

import importlib.metadata
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, fields, replace
from pathlib import Path

import psutil

from bench.adapters.base import Endpoint
from bench.adapters.local.build import built_program
from bench.adapters.local.weights import gguf_file
from bench.errors import FatalError, SetupError
from bench.helpers.locations import user_path
from bench.helpers.text import shorten

_GIB = 2**30
_OUR_PARAMETERS = ("context", "memory_gb", "threads", "server", "thinking")
_WHEEL = "xllamacpp"


@dataclass(frozen=True, slots=True)
class _ChildEndpoint(Endpoint):
    """The server's key is made up for one run, so that no other local program can use it."""

    key: str = ""

    @property
    def api_key(self) -> str:
        return self.key


class ServerProcess:
    def __init__(self, endpoint: Endpoint, scratch: Path) -> None:
        self._endpoint = endpoint
        self._scratch = scratch
        self._process: subprocess.Popen[str] | None = None

    @property
    def has_ended(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def start(self) -> Endpoint:
        """Blocks until the model is loaded, and returns where it is served."""
        endpoint, given = self._endpoint, self._endpoint.parameters
        program = server_program(endpoint)
        weights = gguf_file(endpoint.model, _check_memory)
        _check_memory(size := weights.stat().st_size)
        cap = 1.5 * size + (1 + endpoint.concurrency) * _GIB
        settings = {
            "program": program,
            "path": str(weights),
            "key": secrets.token_hex(16),
            "slots": endpoint.concurrency,
            "scratch": str(self._scratch),
            "context": given.get("context", 4096),
            "threads": given.get("threads", usable_cores()),
            "memory_bytes": int(given["memory_gb"] * _GIB if "memory_gb" in given else cap),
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
        inherited = {field.name: getattr(endpoint, field.name) for field in fields(Endpoint)}
        return replace(
            _ChildEndpoint(**inherited, key=str(settings["key"])),
            adapter="openai",
            model=Path(endpoint.model).name,
            base_url=f"{address}/v1",
            parameters={k: v for k, v in given.items() if k not in _OUR_PARAMETERS},
        )

    def stop(self) -> None:
        if self._process:
            with self._process:  # closes its standard input, which ends it, and waits
                self._process = None


def server_program(endpoint: Endpoint) -> str | None:
    """The profile's `server`, or else what `bench build-server` made. None is the wheel."""
    named = endpoint.parameters.get("server")
    if named is None:
        return str(built) if (built := built_program("llama-server")) else None
    if named == _WHEEL:
        return None
    if found := shutil.which(str(user_path(str(named)))):
        return found
    raise SetupError(
        f'the profile\'s `server`, "{named}", is not a program. Name a llama-server binary, '
        "or remove it and run `bench build-server`."
    )


def engine_of(endpoint: Endpoint) -> str:
    """The engine and its build, for a run's manifest."""
    if (program := server_program(endpoint)) is None:
        return f"{_WHEEL} {importlib.metadata.version(_WHEEL)}"
    try:
        done = subprocess.run(
            [program, "--version"], capture_output=True, text=True, timeout=60, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"cannot run {program} ({error}). Build it again.") from None
    lines = re.findall(r"(?m)^(?:version: |built with ).*", done.stderr + done.stdout)
    return ", ".join(["llama-server", *lines])


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed))


def _check_memory(weights_bytes: int) -> None:
    """The least that it takes: the weights, a copy while they are repacked, and one slot."""
    needed, available = 1.2 * weights_bytes + _GIB, psutil.virtual_memory().available
    if needed > available:
        raise SetupError(
            f"the model needs about {needed / 1e9:.1f} GB of memory, and {available / 1e9:.1f} GB "
            "is available. Close other programs, or use a smaller model."
        )
