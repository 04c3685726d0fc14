from langchain.agents import create_agent
from langchain_openai import ChatOpenAI


def look_up(code):
    return {"P-1": "In Tromsø"}[code]


def track(code: str, detail: int = 1) -> str:
    """Where a parcel is now."""
    return look_up(code)


agent = create_agent(ChatOpenAI(model="m", api_key="none"), [track])


def send(url):
    model = ChatOpenAI(model="m", base_url=url, api_key="none")
    create_agent(model, [track]).invoke({"messages": ["Hi"]})
