version: 1
adapter: openai
model: scripted
description: A scripted model, which is a test aid.
base_url: http://127.0.0.1:48611/v1
parameters: {top_p: 0.9}
max_tokens: 256
concurrency: 1
requests_per_minute: 600000
timeout_s: 30
prices:
  scripted: {input: 1, output: 4, cached: 0.5}
