"""An agent of Pydantic AI."""

from pydantic_ai import Agent, Tool
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


async def agent(session):
    def tool(one):
        def run(**arguments):
            return session.call(one.name, arguments)

        return Tool.from_schema(run, one.name, one.description, one.parameters)

    provider = OpenAIProvider(base_url=session.base_url, api_key=session.api_key)
    model = OpenAIChatModel(session.model, provider=provider)
    assistant = Agent(model, instructions=session.system, tools=map(tool, session.tools))
    result = await assistant.run(session.user, message_history=session.state.get("messages"))
    session.state["messages"] = result.all_messages()
    return result.output
