"""Python objects as tools: functions, Pydantic models, LangChain tools and plain definitions."""

import asyncio
import inspect
import re
import sys
import typing
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from bench.errors import InputError
from bench.helpers.text import encodable, shorten, to_json
from bench.records import Json
from bench.suites.tool_sources import docstrings

_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


@dataclass(frozen=True, slots=True)
class PythonTool:
    definition: Json
    run: Callable[[Json], Any] | None = None

    def outcome(self, arguments: Json, runner: asyncio.Runner) -> tuple[str, bool]:
        """The text of the result or exception, and whether it is the latter."""
        try:
            value = self.run(arguments) if self.run else None
            value = runner.run(value) if inspect.iscoroutine(value) else value
            if not isinstance(value, str):
                value = to_json(to_jsonable_python(value, fallback=str, bytes_mode="base64"))
            return encodable(value or '""'), False
        except BaseException as error:
            return encodable(f"{type(error).__name__}: {error}"), True


class _Untitled(GenerateJsonSchema):
    """A title only repeats a name, and costs tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def tools_in(found: Any) -> list[PythonTool]:
    if isinstance(found, ModuleType):
        found = _offered_by(found)
    elif isinstance(found, dict) and all(map(_is_code, found.values())):
        return [_tool(value, name) for name, value in found.items()]
    return [_tool(value) for value in (found if isinstance(found, list | tuple) else [found])]


def _offered_by(module: ModuleType) -> list[Any]:
    members = vars(module)
    if any(type(value).__name__ in ("MCPServer", "FastMCP") for value in members.values()):
        command = f"python {Path(module.__file__ or 'server.py').name}"
        raise InputError(f'is an MCP server. Name the command that starts it, as in "{command}".')
    if "__all__" in members:
        return list(filter(_is_code, (getattr(module, name, None) for name in module.__all__)))
    public = {
        id(value): value
        for name, value in members.items()
        if not name.startswith("_") and name != "main" and _is_code(value)
        if _is_langchain(value) or getattr(value, "__module__", None) == module.__name__
    }.values()
    # Beside functions, a model is the type of an argument. Among models, so is a nested one.
    if functions := [value for value in public if not _is_model(value)]:
        return functions
    schemas = {model: _schema_or_nothing(model) for model in public}
    nested = {n for m, one in schemas.items() for n in one.get("$defs", ()) if n != m.__name__}
    if models := [model for model in public if model.__name__ not in nested]:
        return models
    raise InputError("defines no public function. To name a list of tools, write tools.py:TOOLS.")


def _schema_or_nothing(model: type[pydantic.BaseModel]) -> Json:
    parameters: Json = _tool(model).definition.get("parameters", {})
    return parameters


def _is_model(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, pydantic.BaseModel)


def _is_langchain(value: Any) -> bool:
    library = sys.modules.get("langchain_core.tools")
    return library is not None and isinstance(value, library.BaseTool)


def _is_code(value: Any) -> bool:
    # Looked up statically, since a module's lazy proxies raise when they are asked anything.
    wrapped = inspect.getattr_static(value, "__wrapped__", value)
    is_function = callable(value) and (inspect.isroutine(value) or inspect.isfunction(wrapped))
    return is_function or _is_model(value) or _is_langchain(value)


def _tool(value: Any, name: str | None = None) -> PythonTool:
    if isinstance(value, dict):
        return PythonTool(value)
    if not _is_code(value):
        raise InputError(
            f"a {type(value).__name__} is not a tool. "
            "Name a function, a Pydantic model, a LangChain tool, or a list of them."
        )
    name = name or (value.name if _is_langchain(value) else value.__name__)
    if inspect.isfunction(value) and [*inspect.signature(value).parameters][:1] == ["self"]:
        return PythonTool({"name": name, "unusable": "needs `self`. Name a method of an instance."})
    run: Callable[[Json], Any] | None = None
    try:
        if _is_langchain(value):
            from langchain_core.utils.function_calling import convert_to_openai_function

            run = value.ainvoke if getattr(value, "coroutine", None) else value.invoke
            return PythonTool(convert_to_openai_function(value) | {"name": name}, run)
        if _is_model(value):
            model, docstring = value, inspect.cleandoc(value.__doc__ or "")
        else:
            (model, run), docstring = _signature(value), inspect.getdoc(value) or ""
        return PythonTool({"name": name, **_described(model, docstring)}, run)
    except Exception as error:
        why = shorten(re.split(r"\. |\n", str(error))[0].rstrip("."), 200)
        fix = "Use types that JSON can hold, or list the tool under `without`."
        return PythonTool({"name": name, "unusable": f"cannot be described: {why}. {fix}"})


def _signature(function: Any) -> tuple[type[pydantic.BaseModel], Callable[[Json], Any]]:
    """A model of the parameters, and a way to call the function with JSON arguments."""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    parameters = [
        p for p in inspect.signature(function).parameters.values() if p.kind not in _VARIADIC
    ]
    fields: dict[str, Any] = {}
    for position, parameter in enumerate(parameters):
        # One at a time: the return type may be a name that only a type checker knows.
        holder = ModuleType("hint")
        holder.__annotations__ = {"hint": parameter.annotation}
        hint = typing.get_type_hints(holder, namespace, include_extras=True)["hint"]
        note = next((n for n in getattr(hint, "__metadata__", ()) if isinstance(n, str)), None)
        extra: Json = {"description": note} if note else {}
        # By alias, since a parameter may have a name that a model's field may not.
        field = pydantic.Field(alias=parameter.name, **extra)
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[f"p{position}"] = Annotated[Any if hint is parameter.empty else hint, field], default
    model = pydantic.create_model("Arguments", **fields)

    def run(arguments: Json) -> Any:
        values = zip(parameters, dict(model.model_validate(arguments)).values(), strict=True)
        named = {parameter.name: value for parameter, value in values}
        leading = [named.pop(p.name) for p in parameters if p.kind is p.POSITIONAL_ONLY]
        return function(*leading, **named)

    return model, run


def _described(model: type[pydantic.BaseModel], docstring: str) -> Json:
    schema = model.model_json_schema(schema_generator=_Untitled)
    for part in (schema, *schema.get("$defs", {}).values()):
        part.pop("title", None)
    schema.pop("description", None)
    description, parameters = docstrings.split(docstring)
    for name, words in parameters.items():
        if name in schema.get("properties", ()):
            schema["properties"][name].setdefault("description", words)
    return {"description": description, "parameters": schema}
