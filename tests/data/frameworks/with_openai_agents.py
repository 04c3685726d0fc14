from typing import Literal

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, RunContextWrapper, Runner
from agents import function_tool as tool
from openai import AsyncOpenAI


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


@tool
def track(code: str, detail: Literal["short", "long"] = "short") -> str:
    """Where a parcel is now.

    Args:
        code: As printed on the label.
    """
    return look_up(code)


@tool
def my_parcels(context: RunContextWrapper[dict]) -> list[str]:
    """The parcels of the user who is signed in."""
    return context.context["parcels"]


agent = Agent(name="desk", tools=[track, my_parcels], handoffs=[Agent(name="billing")])


def send(url):
    model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=url, api_key="none"))
    Runner.run_sync(agent, "Hi", run_config=RunConfig(model=model, tracing_disabled=True))
