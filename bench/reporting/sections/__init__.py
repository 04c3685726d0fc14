"""A report's sections. Each is a function from a set of runs to blocks, and knows no markup."""
