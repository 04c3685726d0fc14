"""The GitHub Actions workflow that `bench init` writes."""

import importlib.metadata
import json
import logging
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bench.adapters.base import Endpoint
from bench.authoring.project import baseline_for, seen_from
from bench.suites.tool_sources.source import ToolSource

WORKFLOW_FILE = Path(".github/workflows/tool-calling.yml")
TEMPLATE = Path(__file__).with_name("github-workflow.yml")

_DISTRIBUTION = "toolcall-bench"
_KEY_LINE = re.compile(r"^( +)OPENAI_API_KEY: .*", re.MULTILINE)

log = logging.getLogger(__name__)


def workflow_text(suite: Path, endpoint: Endpoint | None, secrets: Sequence[str]) -> str:
    text = TEMPLATE.read_text(encoding="utf-8")
    installed = importlib.metadata.distribution(_DISTRIBUTION)
    values = {
        "BENCH": requirement(installed.read_text("direct_url.json"), installed.version),
        "SUITE": seen_from(Path(), suite),
        "BASELINE": seen_from(Path(), baseline_for(suite)),
        "MODEL": endpoint.label if endpoint else None,
    }
    for name, value in values.items():
        if value and (line := re.search(f"^  {name}: .*", text, re.MULTILINE)):
            literal = value.replace("${{", "${{ '${{' }}")  # or Actions would evaluate it
            text = text.replace(line[0], f"  {name}: {json.dumps(literal, ensure_ascii=False)}")
    return _KEY_LINE.sub(
        lambda line: "\n".join(f"{line[1]}{name}: ${{{{ secrets.{name} }}}}" for name in secrets),
        text,
    )


def secrets_for(sources: Sequence[ToolSource], endpoint: Endpoint | None) -> list[str]:
    """The model's key, and each `${NAME}` that a source of tools reads."""
    key = endpoint.api_key_env if endpoint else None
    if endpoint and endpoint.finds_own_key and "/" in endpoint.model:  # as litellm names it
        key = re.sub(r"\W", "_", endpoint.model.partition("/")[0]).upper() + "_API_KEY"
    named = (n for s in sources for n in re.findall(r"\$\{(\w+)\}", s.model_dump_json()))
    return list(dict.fromkeys([key or "OPENAI_API_KEY", *named]))


def requirement(direct_url: str | None, version: str) -> str:
    """What to give `pip install` for this copy of bench, from the record that PEP 610 defines."""
    origin = json.loads(direct_url or "{}")
    if not origin:
        return f"{_DISTRIBUTION}=={version}"
    url = urlsplit(origin["url"])
    if url.scheme != "file":
        vcs, address = origin.get("vcs_info"), _without_password(origin["url"])
        return f"{vcs['vcs']}+{address}@{vcs['commit_id']}" if vcs else address
    path = Path(url2pathname(url.path)).resolve()
    if path.is_relative_to(Path.cwd().resolve()):
        return f"./{seen_from(Path(), path)}"
    if remote := _remote_of(path):
        return remote
    log.warning(
        "bench was installed from %s, which a hosted runner does not have. Copy it into "
        "the repository, or set BENCH in the workflow to a git URL.",
        path,
    )
    return path.as_posix()


def _remote_of(folder: Path) -> str | None:
    """The commit that a git clone is at, on the server that it was cloned from."""
    if not (folder / ".git").exists():
        return None
    try:
        url, commit = (
            subprocess.check_output(["git", *words], cwd=folder, text=True, stderr=subprocess.PIPE)
            for words in (["config", "remote.origin.url"], ["rev-parse", "HEAD"])
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    url = re.sub(r"^\w+@([\w.-]+):", r"https://\1/", url.strip())  # a runner has no SSH key
    return f"git+{_without_password(url)}@{commit.strip()}" if url.startswith("http") else None


def _without_password(url: str) -> str:
    return re.sub(r"(?<=^https://)[^/]*@|(?<=^http://)[^/]*@|\?.*", "", url)
