description: A llama.cpp server; native calls need a chat template with tool support
adapter: openai
model: default  # a server with one model takes any name
base_url: http://localhost:8080/v1
api_key_env: LLAMA_API_KEY  # only if the server has one
max_tokens: 1024
concurrency: 4
timeout_s: 900
