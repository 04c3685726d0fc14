"""Remove secrets from text before it is stored, shown or sent to a model."""

from collections.abc import Iterable
from urllib.parse import quote

REDACTED = "[redacted]"

_SHORTEST_SECRET = 8


def redact(text: str, secrets: Iterable[str | None]) -> str:
    """A short value, or a plain word of ordinary length, is a placeholder and is left alone."""
    for given in secrets:
        secret = (given or "").strip()
        if len(secret) >= _SHORTEST_SECRET * (2 if secret.isalpha() else 1):
            for spelling in (secret, secret.replace("/", "\\/"), quote(secret, safe="")):
                text = text.replace(spelling, REDACTED)
    return text
