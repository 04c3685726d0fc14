description: The embedded model, with room for 50 tools
adapter: local
model: HuggingFaceTB/SmolLM2-1.7B-Instruct
concurrency: 4
max_tokens: 256
timeout_s: 1800
parameters:
  context: 6144
  memory_gb: 14
