"""What an episode talks to: simulated or real tools, and the user."""
