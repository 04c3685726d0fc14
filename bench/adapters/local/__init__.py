"""`local/`: llama.cpp's server in a child process, with a GGUF file or a model from the hub."""
