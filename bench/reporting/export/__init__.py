"""Results for programs: episodes as files or a dataset, and a comparison as JSON or JUnit."""
