"""The child process that serves a model, with the prebuilt llama.cpp or a `llama-server` program.

It reads its settings from standard input, prints its address, and ends when standard input closes.
"""

import http.client
import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (settings["memory_bytes"],) * 2)
    (_serve_with_program if settings.get("program") else _serve_with_wheel)(settings)


def _serve_with_program(settings: Settings) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {
        "--model": settings["path"],
        "--alias": Path(settings["path"]).name,
        "--host": "127.0.0.1",
        "--port": port,
        "--parallel": settings["slots"],
        "--ctx-size": settings["slots"] * settings["context"],
        "--slot-save-path": settings["scratch"],
        "--threads": settings["threads"],
    }
    # As for the wheel. A build that lacks one of these ignores the variable, and refuses the flag.
    tuning = {"CACHE_RAM": "0", "FLASH_ATTN": "off", "LOAD_MODE": "none", "UI": "0"}
    tuning |= {"LOG_VERBOSITY": "1", "THREADS_HTTP": str(settings["slots"] + 2)}
    variables = {f"LLAMA_ARG_{name}": value for name, value in tuning.items()} | dict(os.environ)
    server = subprocess.Popen(
        [settings["program"], *(str(word) for option in options.items() for word in option)],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        env=variables | {"LLAMA_API_KEY": settings["key"]},
    )

    def stop() -> None:
        server.kill()
        server.wait()

    _end_with_parent(stop)
    while server.poll() is None and not _is_ready(port):
        time.sleep(0.1)
    if server.poll() is None:
        print(f"http://127.0.0.1:{port}", flush=True)
    os._exit(abs(server.wait()))


def _is_ready(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _serve_with_wheel(settings: Settings) -> None:
    import xllamacpp

    watcher = _end_with_parent(lambda: None)
    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    # Replies name the model by its path otherwise, and stored runs get shared.
    params.model_alias = {Path(settings["path"]).name}
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [settings["key"]]
    params.ui = False
    params.verbosity = 1
    params.n_parallel = settings["slots"]
    params.n_ctx = settings["slots"] * settings["context"]
    params.slot_save_path = settings["scratch"] + os.sep
    params.n_threads_http = settings["slots"] + 2
    params.cache_ram_mib = 0  # slots.py does the reuse, through files
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    # On a CPU, flash attention writes about a third slower.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    # The weights are repacked for the CPU, so a mapped file would be in memory twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    try:
        server = xllamacpp.Server(params)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    print(server.listening_address, flush=True)
    watcher.join()


def _end_with_parent(clean_up: Callable[[], None]) -> threading.Thread:
    def wait() -> None:
        sys.stdin.read()
        clean_up()
        os._exit(0)

    watcher = threading.Thread(target=wait)
    watcher.start()
    return watcher


if __name__ == "__main__":
    main()
