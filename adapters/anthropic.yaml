description: Anthropic's Messages API, through litellm, which also knows the prices
adapter: litellm
model_prefix: anthropic/
base_url: https://api.anthropic.com
api_key_env: ANTHROPIC_API_KEY
max_tokens: 16384  # thinking counts against it
concurrency: 4
