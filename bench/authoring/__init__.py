"""Help with writing a suite: a first one from the tools, and checks that need no model."""
