description: DeepSeek's API
adapter: openai
base_url: https://api.deepseek.com/v1
api_key_env: DEEPSEEK_API_KEY
max_tokens: 8192  # reasoning counts against it
prices:  # US dollars for a million tokens, from litellm 1.114.2's catalogue, read 2026-12-25
  deepseek-chat: {input: 0.28, output: 0.42, cached: 0.028}
  deepseek-reasoner: {input: 0.28, output: 0.42, cached: 0.028}
  deepseek-flash: {input: 0.3, output: 1.2, cached: 0.006}
  deepseek-v4-flash: {input: 0.3, output: 1.2, cached: 0.006}
  deepseek-v4-pro: {input: 1.32, output: 3.96, cached: 0.044}
