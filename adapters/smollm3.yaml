description: The larger embedded model, which is trained for tool calls
adapter: local
model: HuggingFaceTB/SmolLM3-3B
concurrency: 8     # decoded as one batch; each slot takes 0.3 GB with this model and context
max_tokens: 256    # raise it to 2048 or so with `thinking`
timeout_s: 1800
parameters:
  context: 4096    # tokens for each slot; `server`, `threads` and `memory_gb` may be set too
  thinking: false
