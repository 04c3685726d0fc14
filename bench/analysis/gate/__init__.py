"""Compare two runs, and decide whether the second is worse. docs/ci.md gives the rules."""
