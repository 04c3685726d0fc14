"""`litellm/`: Anthropic, Gemini, Bedrock, Ollama and the rest, with litellm's rewrites shown."""

from bench.adapters.litellm.adapter import LitellmAdapter

__all__ = ["LitellmAdapter"]
