description: The larger embedded model, with room for 50 tools
adapter: local
model: HuggingFaceTB/SmolLM3-3B
concurrency: 8
max_tokens: 256
timeout_s: 1800
parameters:
  context: 8192
