"""Plumbing that knows nothing of models or tasks: text, YAML, JSON Schema, threads."""
