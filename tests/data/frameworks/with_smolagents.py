from smolagents import Model, OpenAIServerModel, ToolCallingAgent, tool


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


@tool
def track(code: str, detail: str | None = None) -> str:
    """Where a parcel is now.

    Args:
        code: As printed on the label.
        detail: How much to say.
    """
    return look_up(code)


agent = ToolCallingAgent([track], Model(), max_steps=1, verbosity_level=-1)


def send(url):
    agent.model = OpenAIServerModel("m", api_base=url, api_key="none")
    agent.run("Hi")
