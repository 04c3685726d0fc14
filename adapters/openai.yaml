description: OpenAI's Chat Completions, or any compatible server with --base-url
adapter: openai
base_url: https://api.openai.com/v1
api_key_env: OPENAI_API_KEY
