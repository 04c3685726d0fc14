"""System prompts: Jinja templates that a file of the same name can replace."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from bench.errors import InputError
from bench.records import Task, Tool
from bench.strategies.signatures import signature

BUILT_IN = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Prompt:
    path: Path
    source: str

    @classmethod
    def find(cls, names: tuple[str, ...], folder: Path | None = None) -> "Prompt":
        """The first of `names` in the user's folder, or else the built-in one."""
        places = [folder, BUILT_IN] if folder else [BUILT_IN]
        path = next(p for place in places for n in names if (p := place / f"{n}.jinja").is_file())
        return cls(path, path.read_text(encoding="utf-8-sig", errors="replace"))

    def render(self, task: Task) -> tuple[str, str]:
        """The system prompt, and the reminder of the format that follows each result."""
        try:
            made = _compile(self.source).make_module({"system": task.system, "tools": task.tools})
            return str(made).strip(), str(getattr(made, "after_results", "")).strip()
        except jinja2.TemplateSyntaxError as error:
            raise InputError(f"{self.path}:{error.lineno}: {error.message}.") from None
        except (jinja2.TemplateError, TypeError, AttributeError) as error:
            raise InputError(f"{self.path}: {error}. A prompt has `system` and `tools`.") from None


def _definition(tool: Tool) -> str:
    facts = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return json.dumps(facts, ensure_ascii=False, separators=(",", ":"))


@functools.cache
def _compile(source: str) -> jinja2.Template:
    environment = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters.update(definition=_definition, signature=signature)
    return environment.from_string(source)
