"""Other people's text in Markdown, where it must stay text."""

import re

from bench.text import printable

# Only what could take effect is escaped, so that the source stays readable: get_weather, [3-9].
_ACTIVE = re.compile(
    r"""[\\`*<>|$~&\#]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no emphasis
    | \](?=[(:\[])                # a link, an image or a definition
    | :(?=//) | (?<=www)\.        # a bare address
    | ^[-+=\[] | (?<=\d)[.)](?=\ )  # the start of a list or a rule""",
    re.VERBOSE | re.IGNORECASE,
)


def escape(text: str) -> str:
    """One line that is safe in a paragraph, a heading or a table, on GitHub too."""
    line = _ACTIVE.sub(r"\\\g<0>", " ".join(printable(text).split()))
    return line.replace("@", "@\u2060")  # GitHub notifies a mention even behind a backslash
