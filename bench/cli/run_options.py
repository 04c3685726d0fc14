"""Give another command every option of `bench run`."""

import inspect
from collections.abc import Callable

from bench.cli.run import run


def with_options_of_run(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads options from the signature, so those of `run` take the place of `**options`."""
    parameters = [*inspect.signature(command).parameters.values()][:-1]
    parameters += [*inspect.signature(run).parameters.values()][1:]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
