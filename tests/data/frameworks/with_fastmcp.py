from fastmcp import Context, FastMCP

server = FastMCP("parcels", instructions="Codes start with P.")


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


@server.tool
def track(code: str, context: Context, detail: int = 1) -> str:
    """Where a parcel is now."""
    return look_up(code)


if __name__ == "__main__":
    server.run(show_banner=False)
