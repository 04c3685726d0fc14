description: An Ollama server, through its own API and litellm
adapter: litellm
model_prefix: ollama_chat/  # litellm's ollama/ would send tools as prompt text
base_url: http://localhost:11434
concurrency: 2
timeout_s: 900
parameters:
  num_ctx: 16384  # past its default, often 4,096, Ollama drops old messages without a word
