"""How Python code is named: `FILE.py:NAME` or `module:NAME`."""

import re

PYTHON = re.compile(r"(?P<target>.+\.py|[^\W\d]\w*(\.\w+)*)(:(?P<attribute>[\w.]+))?")


def python_parts(reference: str) -> tuple[str, str]:
    """The file or module, and the name in it, which may be empty."""
    found = PYTHON.fullmatch(reference)
    return (found["target"], found["attribute"] or "") if found else ("", "")
