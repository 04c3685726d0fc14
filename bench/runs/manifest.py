"""What a run was: its suites, prompts, models, settings and versions. Never a key."""

import datetime
import importlib.metadata
import json
import platform
from dataclasses import asdict

from bench import scoring
from bench.records import Json
from bench.runs import codec
from bench.runs.plan import Plan
from bench.strategies.base import Strategy
from bench.suites.case import Case
from bench.suites.format import ORIGINAL, SuiteSpec

FORMAT_VERSION = 1

_LIBRARIES = ("toolcall-bench", "openai", "litellm", "jsonschema", "xllamacpp")
_SETTINGS = ("repeats", "max_turns", "temperature", "seed")
_NOT_GENERATION = ("id", "tags", "family", "expect")


def describe(plan: Plan) -> Json:
    selected: dict[str, list[str]] = {}
    for suite, id in dict.fromkeys((case.suite, case.spec.id) for case in plan.cases):
        selected.setdefault(suite, []).append(id)
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), "scorer": scoring.VERSION}
        | {name: _version(name) for name in _LIBRARIES},
        "first_look": plan.first_look,
        "settings": {name: getattr(plan.options, name) for name in _SETTINGS},
        "models": {
            endpoint.label: {
                "adapter": endpoint.adapter,
                "model": endpoint.model,
                "base_url": endpoint.public_url,
                "parameters": endpoint.public_parameters,
                "max_tokens": endpoint.max_tokens,
                "price": asdict(endpoint.price) if endpoint.price else None,
            }
            for endpoint in plan.endpoints
        },
        "prompts": {name: _prompt(one, plan.cases[0]) for name, one in plan.strategies.items()},
        "selected": selected,
        "suites": list(map(describe_suite, plan.suites)),
    }


def describe_suite(suite: SuiteSpec) -> Json:
    return suite.model_dump(mode="json", exclude_unset=True)


def generation_facts(manifest: Json) -> dict[str, str]:
    """Everything that a model could see or be affected by, as text under a readable name."""
    facts = {f"setting {name}": _text(value) for name, value in manifest["settings"].items()}
    for label, model in manifest["models"].items():
        for key, value in model.items():
            if key != "price":
                facts[f"model {label}: {key}"] = _text(value)
    facts |= {f"prompt {name}": source for name, source in manifest["prompts"].items()}
    for suite in manifest["suites"]:
        name = name_in_facts(suite["name"], suite.get("variant", ORIGINAL))
        tools = suite.get("tools", ())
        if "conditions" in suite:
            facts[f"{name}: conditions"] = _text(suite["conditions"])
        facts[f"{name}: system prompt"] = suite.get("system", "")
        facts[f"{name}: order of tools"] = "\n".join(tool["name"] for tool in tools)
        for tool in tools:
            for key in dict.fromkeys(["description", "parameters", "returns", *tool]):
                if key == "name":
                    continue
                facts[f"{name}: tool {tool['name']}: {key}"] = _text(tool.get(key, ""))
        selected = set(manifest["selected"].get(suite["name"], ()))
        for task in suite["tasks"]:
            if task["id"] in selected:
                script = {key: value for key, value in task.items() if key not in _NOT_GENERATION}
                facts[f"{name}: task {task['id']}"] = _text(script)
    return facts


def name_in_facts(suite: str, variant: str) -> str:
    return suite if variant == ORIGINAL else f"{suite} ({variant})"


def differences(old: Json, new: Json) -> str:
    """In words, what a model could tell apart in two runs. Empty if nothing."""
    before, after = generation_facts(old), generation_facts(new)
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    return "; ".join(changed[:3]) + (f", and {len(changed) - 3} more" if len(changed) > 3 else "")


def planned_episodes(manifest: Json) -> int:
    tasks = sum(len(manifest["selected"].get(suite["name"], ())) for suite in manifest["suites"])
    repeats: int = manifest["settings"]["repeats"]
    return tasks * len(manifest["models"]) * len(manifest["prompts"]) * repeats


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=1)


def _prompt(strategy: Strategy, case: Case) -> str:
    """A built-in strategy's template. Of any other, only what it renders can be known."""
    source = getattr(getattr(strategy, "prompt", None), "source", None)
    return source if isinstance(source, str) else _text(codec.dump(strategy.render(case.task, ())))


def _version(distribution: str) -> str | None:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return None
