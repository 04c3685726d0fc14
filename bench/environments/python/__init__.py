"""The processes that run a suite's Python: its tools, its setup and teardown, and its checks."""
