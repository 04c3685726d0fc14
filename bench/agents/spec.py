"""The agents that a run is asked to test, each with its column and a fingerprint of its code."""

import ast
import hashlib
import itertools
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.errors import InputError, suggest
from bench.helpers import yamlfile
from bench.helpers.locations import user_path
from bench.helpers.text import digest, shorten
from bench.suites import cells
from bench.suites.tool_sources.references import python_parts
from bench.suites.tool_sources.source import split_command

_PROMPT_FILES = (".txt", ".md", ".jinja", ".j2", ".prompt", ".yaml", ".yml")


@dataclass(frozen=True, slots=True)
class AgentSpec:
    """A Python function or a command. Paths start at `folder`."""

    folder: str
    fingerprint: str
    function: str = ""  # FILE.py:NAME
    command: str = ""

    @property
    def identity(self) -> str:
        """What stands in the place of a strategy's prompt. A command may hold a secret."""
        return f"The agent's code has the fingerprint {self.fingerprint}."


def agents_of(functions: Sequence[str], commands: Sequence[str]) -> dict[str, AgentSpec]:
    """By the name of their columns, which does not depend on the agent's folder."""
    agents: dict[str, AgentSpec] = {}
    for stem, agent in (*map(_function, functions), *map(_command, commands)):
        name, number = f"agent:{stem}", 1
        while name in agents:
            number += 1
            name = f"agent:{stem}-{number}"
        agents[name] = agent
    return agents


def _function(reference: str) -> tuple[str, AgentSpec]:
    folder = str(Path.cwd())
    if cell := cells.parts(reference):
        return cell[0], AgentSpec(folder, cell[1], reference)
    target, name = python_parts(reference)
    if not (target.endswith(".py") and name):
        example = target if target.endswith(".py") else "agent.py"
        raise InputError(
            f'--agent takes a file and a function in it, as in {example}:agent, not "{reference}". '
            "For any other program, use --agent-command."
        )
    path = user_path(target)
    if not path.is_file():
        nearby = [str(one) for one in path.parent.glob("*.py")]
        hint = suggest(target, nearby) if nearby else "Correct the path."
        raise InputError(f"--agent: there is no file {target}. {hint}")
    stem = path.stem if name == "agent" else name if path.stem == "agent" else f"{path.stem}.{name}"
    return stem, AgentSpec(folder, _fingerprint([name], [path]), f"{path.resolve()}:{name}")


def _command(command: str) -> tuple[str, AgentSpec]:
    try:
        words = split_command(command)
    except ValueError:
        raise InputError("--agent-command has a quote that is never closed. Close it.") from None
    if not words or shutil.which(words[0]) is None:
        raise InputError(
            f'--agent-command: there is no program "{shorten("".join(words[:1]), 80)}" that can '
            'be run. The command goes through no shell: for one, write sh -c "...".'
        )
    files = [Path(word) for word in words[1:] if _is_file(word)]
    modules: list[Path] = []  # as in `python -m support`
    for option, module in itertools.pairwise(words):
        if option == "-m" and all(map(str.isidentifier, parts := module.split("."))):
            stem_path = Path(*parts)
            modules += filter(_is_file, [Path(f"{stem_path}.py"), stem_path / "__main__.py"])
    if not files and Path(words[0]).name != words[0]:  # a script or a binary of the user's own
        files = [Path(words[0])]
    fingerprint = _fingerprint([Path(word).name for word in words], files + modules)
    stem = (files or [Path(words[0])])[0].stem
    return stem, AgentSpec(str(Path.cwd()), fingerprint, command=command)


def _fingerprint(words: list[str], files: list[Path]) -> str:
    """Of the files, and of the modules and prompts beside them that the Python ones name."""
    waiting = [path.resolve() for path in files]
    roots = [Path.cwd(), *map(_import_root, waiting)]
    contents: dict[Path, str] = {}
    while waiting:
        if (path := waiting.pop()) not in contents:
            try:
                source = path.read_bytes().replace(b"\r\n", b"\n")
            except OSError as error:
                raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
            contents[path] = hashlib.sha256(source).hexdigest()
            waiting += _named_in(path, roots) if path.suffix == ".py" else ()
    return digest([words, sorted(contents.values())])[:12]


def _is_file(path: str | Path) -> bool:
    try:
        return Path(path).is_file()
    except OSError:  # a text that is too long to be a name, such as a prompt
        return False


def _import_root(path: Path) -> Path:
    return next(folder for folder in path.parents if not (folder / "__init__.py").is_file())


def _named_in(path: Path, roots: list[Path]) -> Iterator[Path]:
    try:
        tree = ast.parse(yamlfile.read_bytes(path))
    except (SyntaxError, ValueError):
        return  # importing it will say what is wrong
    for node in ast.walk(tree):
        for candidate in _candidates(node, path, roots):
            if _is_file(candidate):
                yield candidate.resolve()


def _candidates(node: ast.AST, path: Path, roots: list[Path]) -> list[Path]:
    if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
        is_prompt = text.endswith(_PROMPT_FILES) and len(text) < 200 and text.isprintable()
        return [folder / text for folder in (path.parent, *roots) if is_prompt]
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    modules = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        modules = [node.module or "", *(f"{node.module or ''}.{name}" for name in modules)]
        roots = list(path.parents[node.level - 1 : node.level]) if node.level else roots
    stems = [root.joinpath(*module.split(".")) for root in roots for module in modules]
    return [file for stem in stems for file in (Path(f"{stem}.py"), stem / "__init__.py")]
