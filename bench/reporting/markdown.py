"""Other people's text in Markdown, where it must stay text."""

import re

from bench.helpers.text import printable

# Only what could take effect is escaped, so that the source stays readable: get_weather, [3-9].
_ACTIVE = re.compile(
    r"""[\\`*<>|$~&\#]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no emphasis
    | \](?=[(:\[])                # a link, an image or a definition
    | ^[-+=\[]                    # a list, a rule or a check box""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")
# GitHub finds mentions, references, addresses and emoji after it has undone escapes.
_AUTOLINK = re.compile(r"@|#(?=\d)|:(?=//|[a-z_+-][\w+-]*:)|www(?=\.)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"


def escape(text: str) -> str:
    """One line that is safe in a paragraph, a heading or a table, on GitHub too."""
    line = _ACTIVE.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return _AUTOLINK.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", _LIST_NUMBER.sub(r"\g<0>\\", line))
