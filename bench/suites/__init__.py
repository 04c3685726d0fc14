"""Suites: their format, how they are found and loaded, matchers, and simulated tools."""
