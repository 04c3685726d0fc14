"""The Jinja environment of all HTML, in which every value is text."""

import functools
from pathlib import Path

import jinja2
from markupsafe import Markup

from bench.helpers.text import printable

_FOLDER = Path(__file__).parent


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


def asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


def _as_text(value: object) -> object:
    """Escaping leaves control characters alone. Most values have none, which is quick to see."""
    return printable(value) if type(value) is str and not value.isprintable() else value


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
