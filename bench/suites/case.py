"""A task joined with its suite: everything that the loop and the scorer need."""

from dataclasses import dataclass

from bench.records import Task
from bench.suites.format import SuiteSpec, TaskSpec, ToolSpec
from bench.text import digest


@dataclass(frozen=True, slots=True)
class Case:
    suite: str
    spec: TaskSpec
    task: Task
    tools: tuple[ToolSpec, ...]

    @property
    def family(self) -> str:
        return self.spec.family or self.spec.id

    @property
    def expectation_id(self) -> str:
        """Changes when the task's right answer does. Two runs pair only on equal ones."""
        expect = self.spec.expect.model_dump(exclude_defaults=True, exclude={"example_answer"})
        return digest([expect, self.spec.ask is not None])[:12]


def cases_of(suite: SuiteSpec) -> list[Case]:
    tools = tuple(tool.definition for tool in suite.tools)
    return [
        Case(
            suite.name or "suite",
            spec,
            Task(suite.system if spec.system is None else spec.system, spec.user, tools),
            suite.tools,
        )
        for spec in suite.tasks
    ]
