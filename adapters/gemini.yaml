description: Google's Gemini API, through litellm, which also knows the prices
adapter: litellm
model_prefix: gemini/
base_url: https://generativelanguage.googleapis.com/v1beta
api_key_env: GEMINI_API_KEY
max_tokens: 16384  # thinking counts against it
concurrency: 4
