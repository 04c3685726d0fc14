"""Runs as HTML: the self-contained report, and the fragments that a notebook shows."""
