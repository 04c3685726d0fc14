"""Get a GGUF file: the user's own, one from the model hub, or one converted from there."""

import logging
import subprocess
import sys
from pathlib import Path

import filelock

from bench.errors import FatalError, InputError, SetupError
from bench.helpers.locations import cache_folder, user_path
from bench.helpers.text import shorten

_CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

log = logging.getLogger(__name__)


def is_smollm2(model: str) -> bool:
    return "smollm2" in Path(model).name.lower()


def gguf_file(model: str) -> Path:
    """`model` is a path, `OWNER/REPOSITORY/FILE.gguf`, or a SmolLM2 repository."""
    if (path := user_path(model)).is_file():
        return path
    if model.endswith(".gguf"):
        owner, repository, file = model.split("/", 2)
        return _download(f"{owner}/{repository}", (file,)) / file
    target = cache_folder() / "models" / f"{model.replace('/', '--')}.Q4_0.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(target.with_suffix(".lock")):
        if not target.exists():
            _convert(_download(model, _CHECKPOINT_FILES), target)
    return target


def _download(repository: str, files: tuple[str, ...]) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    try:
        if missing := [f for f in files if not hub.try_to_load_from_cache(repository, f)]:
            urls = [hub.hf_hub_url(repository, file) for file in missing]
            size = sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)
            log.info("Downloading %s (%.1f GB) from the model hub, once.", repository, size / 1e9)
        paths = [Path(hub.hf_hub_download(repository, file)) for file in files]
    except Exception as error:  # the hub client raises its own, httpx's and the system's
        why = shorten(str(error), 200)
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise SetupError(
                f'the hub does not offer "{repository}" ({why}). Check the name.'
            ) from None
        raise FatalError(
            f'cannot download "{repository}" ({why}). Check the connection and the disk, '
            "or name a file: --model local/FILE.gguf"
        ) from None
    return paths[0].parents[files[0].count("/")]


def _convert(checkpoint: Path, target: Path) -> None:
    log.info("Converting it for llama.cpp, once. This can take a minute.")
    partial = target.with_suffix(".partial")
    script = Path(__file__).with_name("convert.py")
    command = [sys.executable, "-P", str(script), str(checkpoint), str(partial)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        partial.unlink(missing_ok=True)
        why = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
        raise FatalError(f"cannot convert the model ({why}). It needs 3 GB of memory and of disk.")
    partial.replace(target)


def check_name(model: str) -> None:
    """Refuse, before anything is downloaded, a name that `gguf_file` cannot serve."""
    is_path = model.startswith(("/", ".", "~"))
    on_hub = model.count("/") >= 2 if model.endswith(".gguf") else model.count("/") == 1
    if user_path(model).is_file():
        return
    if is_path or not on_hub:
        raise InputError(f'there is no file "{model}". Write local/PATH.gguf, or just local.')
    if not (model.endswith(".gguf") or is_smollm2(model)):
        raise InputError(
            f'"{model}" cannot be converted: only SmolLM2 checkpoints are. '
            "Name a GGUF file on the hub, as in local/OWNER/REPOSITORY/FILE.gguf."
        )
