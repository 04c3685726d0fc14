"""A LangGraph agent, as LangChain's `create_agent` builds it."""

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI


def agent(session):
    def tool(one):
        def run(**arguments):
            return session.call(one.name, arguments)

        described = {"name": one.name, "description": one.description}
        return StructuredTool(**described, args_schema=one.parameters, func=run)

    model = ChatOpenAI(model=session.model, base_url=session.base_url, api_key=session.api_key)
    graph = create_agent(model, [tool(one) for one in session.tools])
    return graph.invoke({"messages": session.messages})["messages"][-1].text
