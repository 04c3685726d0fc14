"""Remove secrets from text before it is stored, shown or sent to a model."""

import base64
import functools
import os
import re
from collections.abc import Iterable

REDACTED = "[redacted]"

_KEY_VARIABLE = re.compile(r"_(?:API_KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD)$")
_SHORTEST_SECRET = 8
_SHORTEST_ENCODED = 10
_ESCAPES = ("\\u", "\\/", '\\"', "\\\\", "%", "&#")
_BACKSLASHES = r"\\{1,8}"  # JSON inside JSON doubles them


def keys_in_environment() -> dict[str, str]:
    """The variables that are named like a key, and hold more than a placeholder."""
    named = {name: os.environ[name].strip() for name in filter(_KEY_VARIABLE.search, os.environ)}
    return {name: key for name, key in named.items() if redact(key, [key]) != key}


def redact(text: str, secrets: Iterable[str | None]) -> str:
    """Finds each secret as it is, escaped for JSON, a URL or HTML, and inside Base64.

    A short value, or a plain word of ordinary length, is a placeholder and is left alone.
    """
    for given in secrets:
        secret = (given or "").strip()
        if len(secret) < _SHORTEST_SECRET * (2 if secret.isalpha() else 1):
            continue
        # Every tool call holds escaped quotes, and they matter only to a secret that has one.
        has_escapes = any(mark in text for mark in _ESCAPES if mark != '\\"' or '"' in secret)
        for form in _forms(secret):
            text = text.replace(form, REDACTED)
            if has_escapes:
                text = _escaped(form).sub(REDACTED, text)
    return text


@functools.lru_cache(maxsize=256)
def _forms(secret: str) -> tuple[str, ...]:
    """The secret, and its Base64 at each of the three offsets that text before it can give."""
    data, encoded = secret.encode(errors="replace"), []
    for offset in range(3):
        whole = base64.b64encode(bytes(offset) + data).decode()
        # The characters at each end also depend on the bytes around the secret.
        encoded.append(whole[(0, 2, 3)[offset] : (offset + len(data)) * 4 // 3])
    return (secret, *(form for form in encoded if len(form) >= _SHORTEST_ENCODED))


@functools.lru_cache(maxsize=1024)
def _escaped(form: str) -> re.Pattern[str]:
    return re.compile("".join(map(_spellings, form)))


def _spellings(character: str) -> str:
    code, plain = ord(character), re.escape(character)
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    in_json = "".join(f"{_BACKSLASHES}u(?i:{unit})" for unit in units)
    in_url = "".join(f"%(?i:{byte:02x})" for byte in character.encode(errors="replace"))
    options = [plain, in_json, in_url, f"&#{code};", f"&#(?i:x{code:x});"]
    if character in '/"\\':
        options.insert(0, _BACKSLASHES + plain)
    return f"(?:{'|'.join(options)})"
