"""Many episodes: plan them, send their requests, and run them side by side."""
