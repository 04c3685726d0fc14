"""The child process. It reads its settings from standard input, and ends when that closes."""

import json
import os
import sys
import threading
from pathlib import Path

import xllamacpp


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (settings["memory_bytes"],) * 2)
    watcher = threading.Thread(target=_exit_with_parent)
    watcher.start()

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


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
