"""An agent of the OpenAI Agents SDK. It speaks the Responses API, and finds bench by itself."""

from agents import Agent, FunctionTool, RunConfig, Runner


async def agent(session):
    def tool(one):
        async def run(_context, arguments):
            return session.call(one.name, arguments)

        return FunctionTool(one.name, one.description, one.parameters, run, False)

    tools = [tool(one) for one in session.tools]
    assistant = Agent("assistant", instructions=session.system, tools=tools, model=session.model)
    said = [*session.state.get("items", session.history), {"role": "user", "content": session.user}]
    result = await Runner.run(assistant, said, run_config=RunConfig(tracing_disabled=True))
    session.state["items"] = result.to_input_list()
    return result.final_output
