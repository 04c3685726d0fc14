"""Calling conventions: how a task becomes a request, and how a reply is read."""
