"""What is said of one failure."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Explanation:
    """`what` and `detail` are facts of the transcript. `edit` is a guess."""

    what: str  # names nothing of one task, so that like failures share it
    edit: str
    tool: str = ""
    argument: str = ""
    needed: str = ""  # another tool, which should have been called instead or first
    detail: str = ""  # `what` more exactly, which may differ within a group
    is_about_system_prompt: bool = False
