"""Text in figures: never mathematics, and in a font that has its characters."""

import functools
from collections.abc import Iterable
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font


def literally(labels: Iterable[str]) -> dict[str, Any]:
    """The text properties under which `labels` appear as they were written."""
    default = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    missing = frozenset(c for label in labels for c in label if not default.get_char_index(ord(c)))
    families = [*rcParams["font.family"], *_fallbacks(missing)]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@functools.cache
def _fallbacks(missing: frozenset[str]) -> tuple[str, ...]:
    """Asks the system, since matplotlib's own list leaves out fonts installed after it."""
    families = []
    for path in sorted(font_manager.findSystemFonts() if missing else (), key=_plainest_first):
        try:
            font = FT2Font(path)
            covered = {character for character in missing if font.get_char_index(ord(character))}
            if covered:
                font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError):  # such as an emoji font made of bitmaps
            continue
        if covered:
            families.append(font.family_name)
            missing -= covered
        if not missing:
            break
    return tuple(families)


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    return "sans" not in path.lower(), "regular" not in path.lower(), path
