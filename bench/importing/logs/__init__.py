"""Turn logged traffic into tasks. docs/logs.md explains each format and rule."""
