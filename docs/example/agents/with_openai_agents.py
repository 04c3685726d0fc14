"""An agent of the OpenAI Agents SDK. It speaks the Responses API, and finds bench by itself."""

from agents import Agent, FunctionTool, Runner


async def agent(session):
    def tool(one):
        async def run(_context, arguments):
            return session.call(one.name, arguments)

        described = one.name, one.description, one.parameters
        return FunctionTool(*described, run, strict_json_schema=False)

    tools = [tool(one) for one in session.tools]
    assistant = Agent("assistant", instructions=session.system, tools=tools, model=session.model)
    earlier = session.state.get("all", session.history)
    result = await Runner.run(assistant, [*earlier, {"role": "user", "content": session.user}])
    session.state["all"] = result.to_input_list()
    return result.final_output
