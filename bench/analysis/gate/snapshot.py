"""The former home of the records in `bench.store.snapshot`, which reporting still imports."""

from bench.store.snapshot import TaskKey, TaskOutcome

__all__ = ["TaskKey", "TaskOutcome"]
