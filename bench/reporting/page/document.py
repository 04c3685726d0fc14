"""The report as one HTML file that loads nothing from anywhere."""

import base64
import hashlib

from bench.reporting import outline
from bench.reporting.page.grid import grid
from bench.reporting.page.templates import asset, render
from bench.reporting.study import Study


def as_page(study: Study) -> str:
    opening = outline.opening(study)
    style, script = asset("content.css") + asset("page.css"), asset("page.js")
    # Only these very bytes may run, so markup that slipped through escaping would still be inert.
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    *sections, settings = outline.sections(study, opening.findings)
    return render(
        "page.html",
        opening=opening,
        sections=sections,
        settings=settings,
        grid=grid(study),
        policy=policy,
        style=style,
        script=script,
    )


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
