"""Play the tasks that got worse again on both sides of a comparison. docs/ci.md explains it."""
