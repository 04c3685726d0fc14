"""Runs and comparisons as people read them: terminal, files, pages and figures."""
