"""What an agent talks to over HTTP: the model in OpenAI's two formats, and the tools."""
