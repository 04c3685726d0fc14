"""Many episodes: planning, running, storing and reading a run."""
