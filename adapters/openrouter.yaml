description: OpenRouter, as in openrouter/qwen/qwen3-coder
adapter: openai
base_url: https://openrouter.ai/api/v1
api_key_env: OPENROUTER_API_KEY
max_tokens: 8192  # reasoning counts against it
parameters:
  provider: {require_parameters: true}  # or it may pick a host that ignores the convention
