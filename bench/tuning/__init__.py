"""`bench tune`: search for better wording on some tasks, and test it once on the others."""
