"""The remarks on a response schema that was sent as a tool, which constrains nothing."""

from bench.records import Reply

AS_FORCED_TOOL = "sent as a forced tool call"
AS_OPTIONAL_TOOL = "sent as an optional tool call"


def went_as_a_tool(reply: Reply) -> bool:
    return AS_FORCED_TOOL in reply.convention or AS_OPTIONAL_TOOL in reply.convention
