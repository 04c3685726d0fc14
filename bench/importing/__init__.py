"""`bench import`: suites and tasks made from public benchmarks and from logs."""
