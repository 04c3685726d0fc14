"""A report's sections. Each is a function from a study to blocks, and knows no markup."""
