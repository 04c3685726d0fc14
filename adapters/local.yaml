description: The embedded model, or any GGUF file, on llama.cpp
adapter: local
model: HuggingFaceTB/SmolLM2-1.7B-Instruct
concurrency: 4     # decoded as one batch; each slot takes 0.8 GB with this model and context
max_tokens: 256    # raise it with --max-tokens for a model that reasons
timeout_s: 1800
parameters:
  context: 4096    # tokens for each slot; `threads` and `memory_gb` may be set too
