"""An agent of Pydantic AI. It speaks Chat Completions, and finds bench by itself."""

from pydantic_ai import Agent, ModelRequest, ModelResponse, TextPart, Tool, UserPromptPart


async def agent(session):
    def tool(one):
        def run(**arguments):
            return session.call(one.name, arguments)

        return Tool.from_schema(run, one.name, one.description, one.parameters)

    tools = [tool(one) for one in session.tools]
    assistant = Agent(f"openai-chat:{session.model}", instructions=session.system, tools=tools)
    said = {"user": lambda text: ModelRequest([UserPromptPart(text)])}
    said["assistant"] = lambda text: ModelResponse([TextPart(text)])
    earlier = session.state.get("all") or [said[m["role"]](m["content"]) for m in session.history]
    result = await assistant.run(session.user, message_history=earlier)
    session.state["all"] = result.all_messages()
    return result.output
