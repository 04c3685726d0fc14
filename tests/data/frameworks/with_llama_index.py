import asyncio
from typing import Annotated

from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.workflow import Context
from llama_index.llms.openai import OpenAI


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


def track(code: Annotated[str, "As printed on the label."], detail: int = 1) -> str:
    """Where a parcel is now."""
    return look_up(code)


async def my_parcels(context: Context) -> list[str]:
    """The parcels of the user who is signed in."""
    return await context.store.get("parcels")


agent = FunctionAgent(tools=[track, my_parcels], llm=OpenAI(api_key="none"), streaming=False)


def send(url):
    async def run():
        await agent.run("Hi")

    agent.llm = OpenAI(api_base=url, api_key="none")
    asyncio.run(run())
