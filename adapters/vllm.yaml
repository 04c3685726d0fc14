description: A vLLM server; native calls need --enable-auto-tool-choice and --tool-call-parser
adapter: openai
base_url: http://localhost:8000/v1
api_key_env: VLLM_API_KEY  # only if the server has one
max_tokens: 2048  # vLLM refuses a request whose prompt and cap exceed the context
concurrency: 32
