"""An MCP server, as a user might have it."""

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("parcels", log_level="ERROR")


@server.tool()
def track_parcel(code: str) -> str:
    """Where a parcel is now."""
    if code != "P-1":
        raise ToolError(f"No parcel has the code {code}.")
    return "In Tromsø"


@server.tool()
def quote_postage(grams: int, express: bool = False) -> float:
    """The price of sending a parcel."""
    return grams / 100


if __name__ == "__main__":
    server.run()
