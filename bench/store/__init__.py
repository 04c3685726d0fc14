"""What is kept on disk: runs, baselines and the reply cache. It knows nothing of running."""
