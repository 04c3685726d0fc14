"""The report as one HTML file that loads nothing from anywhere."""

import base64
import hashlib

from bench.analysis.run_set import RunSet
from bench.reporting import outline
from bench.reporting.page.grid import grid
from bench.reporting.page.templates import asset, render


def as_page(run_set: RunSet) -> str:
    opening = outline.opening(run_set)
    style, script = asset("content.css") + asset("page.css"), asset("page.js")
    # Only these very bytes may run, so markup that slipped through escaping would still be inert.
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    *sections, settings = outline.sections(run_set, opening.findings)
    return render(
        "page.html",
        opening=opening,
        sections=sections,
        settings=settings,
        grid=grid(run_set),
        policy=policy,
        style=style,
        script=script,
    )


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
