description: Qwen on Alibaba Cloud Model Studio, international region
adapter: openai
base_url: https://dashscope-intl.aliyuncs.com/compatible-mode/v1
api_key_env: DASHSCOPE_API_KEY
parameters:
  enable_thinking: false  # some models think only when streamed; left out for one that must think
prices:  # US dollars for a million tokens, from litellm 1.114.2's catalogue, read 2026-12-25
  qwen-turbo: {input: 0.05, output: 0.2}
  qwen-plus: {input: 0.4, output: 1.2}
  qwen-max: {input: 1.6, output: 6.4}
  qwen3.8-flash: {input: 0.15, output: 0.47, cached: 0.016, cache_write: 0.2}
  qwen3.8-max: {input: 2, output: 6, cached: 0.25}
