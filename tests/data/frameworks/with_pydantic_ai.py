from typing import Literal

from pydantic_ai import Agent, FunctionToolset, RunContext
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


def track(code: str, detail: Literal["short", "long"] = "short") -> str:
    """Where a parcel is now.

    Args:
        code: As printed on the label.
    """
    return look_up(code)


agent = Agent(deps_type=dict, toolsets=[FunctionToolset([track])])


@agent.system_prompt
def greeting(context: RunContext[dict]) -> str:
    return f"The user is {context.deps['name']}."


@agent.tool
def my_parcels(context: RunContext[dict]) -> list[str]:
    """The parcels of the user who is signed in."""
    return context.deps["parcels"]


def send(url):
    model = OpenAIChatModel("gpt-5.4", provider=OpenAIProvider(base_url=url, api_key="none"))
    agent.run_sync("Hi", model=model, deps={"name": "Ann"})
