"""One episode's Python, as bench sees it: set it up, call its tools, judge it, tear it down."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from bench.environments import results
from bench.environments.python.launcher import Launcher, Worker, WorkerLostError
from bench.errors import EndpointError, InputError, LastingError
from bench.helpers.text import to_json
from bench.records import Json, Result, failure
from bench.suites.format import Function
from bench.suites.tool_sources import ToolSource

_GRACE_S = 5  # for a worker to interrupt a slow call itself

log = logging.getLogger(__name__)


class PythonProcess:
    """`sources` have one `cwd` and one `env`. `home` is the first, or stands in for none."""

    def __init__(self, launcher: Launcher, home: ToolSource, sources: Sequence[ToolSource]) -> None:
        self._launcher = launcher
        self._home = home
        self._sources = sources
        self._worker: Worker | None = None
        self._one_at_a_time = asyncio.Lock()
        self._teardown: Function | None = None

    async def rehearse(self, functions: Sequence[Function], wanted: dict[str, set[str]]) -> None:
        """Import everything once, so that a mistake shows before any model is paid."""
        tools = [str(source.python) for source in self._sources]
        references = [*tools, *dict.fromkeys(one.function for one in functions)]
        try:
            await self.start()
            for source in self._sources:
                listed = await self._load(str(source.python), "tool_names")
                results.require_tools(source, wanted[str(source.python)], listed["names"])
            for reference in references[len(tools) :]:
                await self._load(reference)
            timeout_s = self._home.start_timeout_s
            libraries = await self._ask("Python", "libraries", timeout_s, references=references)
            await self._launcher.preload(libraries, tools)
        except TimeoutError:
            raise InputError(
                f"{self._home.label} is slow to import. Raise `start_timeout_s`."
            ) from None
        except EndpointError as error:
            raise InputError(str(error)) from None
        finally:
            await self.stop()

    async def start(self) -> None:
        self._worker = await self._launcher.start()
        home = self._home
        place = {"folder": home.working_folder, "environment": home.environment}
        await self._ask(home.label, "enter", home.start_timeout_s, **place)

    async def set_up(
        self, setup: Function | None, teardown: Function | None, state: Json
    ) -> dict[str, str]:
        """Returns the environment variables that `setup` has set."""
        reply = await self._ask(
            f"the setup {setup.label if setup else ''}",
            "set_up",
            setup.timeout_s if setup else self._home.start_timeout_s,
            setup=_sent(setup),
            teardown=_sent(teardown),
            state=state,
        )
        self._teardown = teardown
        return dict(reply["environment"])

    async def import_tools(self) -> None:
        for source in self._sources:
            await self._load(str(source.python))

    async def call(self, source: ToolSource, name: str, arguments: Json) -> Result:
        async with self._one_at_a_time:  # the wait for it is no part of the call's time
            if source.shared and not (self._worker and self._worker.is_alive):
                await self.start()
                await self.import_tools()
            assert self._worker
            given = {"reference": source.python, "name": name, "arguments": arguments}
            limit = source.timeout_s
            try:
                reply = await self._worker.ask("call", limit + _GRACE_S, **given, timeout_s=limit)
            except WorkerLostError as said:
                raise results.lost(source, name, str(said)) from None
            except TimeoutError:
                if source.shared:
                    return results.overdue(source, name)
                why = " It could not be interrupted. Raise `timeout_s` if it needs longer."
                raise results.lost(source, name, why) from None
        source = source.with_variables(reply["environment"])
        if "fault" in reply:
            raise LastingError(source.redact(f"{source.label}: {reply['fault']}"))
        if "overdue" in reply:
            return results.overdue(source, name)
        text = results.fitted(reply["text"], source)
        return failure("fixable", text) if reply["failed"] else Result(text)

    async def judge(
        self, check: Function | None, keys: list[str], simulated: Json, seen: Json
    ) -> tuple[str | None, Json]:
        """Why the check failed, if it did, and the state's values under `keys`."""
        async with self._one_at_a_time:
            reply = await self._ask(
                f"the check {check.label}" if check else "reading the state",
                "judge",
                check.timeout_s if check else self._home.start_timeout_s,
                check=_sent(check),
                keys=keys,
                simulated=simulated,
                seen=seen,
            )
        home = self._home.with_variables(reply["environment"])
        return _redacted(reply["failure"], home), _redacted(reply["state"], home)

    async def stop(self) -> None:
        if self._worker is None:
            return
        try:
            if teardown := self._teardown:
                await self._ask(f"the teardown {teardown.label}", "tear_down", teardown.timeout_s)
        except EndpointError as error:
            log.warning("%s", error)
        finally:
            await self._worker.stop()

    async def _load(self, reference: str, action: str = "load") -> Json:
        label = f"{PurePath(reference).name}:"
        return await self._ask(label, action, self._home.start_timeout_s, reference=reference)

    async def _ask(self, who: str, action: str, timeout_s: float, **given: Any) -> Json:
        """What goes wrong here is the suite's fault, and would go wrong again."""
        assert self._worker
        key = "timeout_s" if action in ("set_up", "judge", "tear_down") else "start_timeout_s"
        try:
            reply = await self._worker.ask(action, timeout_s, **given)
        except TimeoutError:
            problem = f"did not finish in {timeout_s:g} s. Correct it, or raise `{key}`."
        except WorkerLostError as said:
            problem = f"did not finish, since its Python process ended.{said}"
        else:
            if "fault" not in reply:
                return reply
            problem = self._home.with_variables(reply["environment"]).redact(reply["fault"])
        raise LastingError(self._home.redact(f"{who} {problem}"))


def _redacted(value: Any, source: ToolSource) -> Any:
    """A state is stored, and is matched against paths as the suite's author knows them."""
    if source.redact(whole := to_json(value)) == whole:  # one search, and not one for each text
        return value
    if isinstance(value, list):
        return [_redacted(item, source) for item in value]
    if isinstance(value, dict):
        return {source.redact(key): _redacted(item, source) for key, item in value.items()}
    return source.redact(value) if isinstance(value, str) else value


def _sent(function: Function | None) -> Json | None:
    return {"function": function.function, "arguments": function.arguments} if function else None
