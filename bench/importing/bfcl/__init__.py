"""The Berkeley Function Calling Leaderboard, as a suite or a run. See docs/bfcl.md."""
