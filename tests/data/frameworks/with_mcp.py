from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("parcels", instructions="Codes start with P.", log_level="CRITICAL")


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


@server.tool()
def track(code: str, context: Context, detail: int = 1) -> str:
    """Where a parcel is now."""
    return look_up(code)


if __name__ == "__main__":
    server.run()
