"""What an endpoint really supports, found out with a few cheap requests."""
