"""Adapters send a request to one provider. Retries, checks and the cache wrap them."""
