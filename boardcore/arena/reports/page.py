"""The report as a page. The templates draw the plots."""

import os
from base64 import b64encode
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import jinja2

from boardcore.arena import wording
from boardcore.arena.estimates import LEAST_DEALS
from boardcore.arena.reports import sheets
from boardcore.arena.reports.findings import ReportFigures, edits, findings, listed
from boardcore.arena.reports.scales import Axis, alike
from boardcore.engine.schema.words import word
from boardcore.support.messages import counted

_MOST_OVERLAID = 6


def page(report: ReportFigures, folder: Path) -> str:
    """For a file in `folder`, from which its links start."""
    script = (Path(__file__).parent / "templates/tables.js").read_text("utf-8")
    finished = [variant for variant in report.variants if variant.scores]
    shown = min(len(finished), _MOST_OVERLAID)
    html = (
        _templates()
        .get_template("report.html")
        .render(
            link=partial(_link, folder=folder),
            report=report,
            findings=findings(report),
            overlaid=[finished[n * (len(finished) - 1) // max(1, shown - 1)] for n in range(shown)],
            script=script,
            script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
    return html.lstrip()


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("boardcore.arena.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        in_full=wording.in_full,
        counted=counted,
        number=lambda value: f"{value:z,.10g}",
        word=word,
        listed=listed,
    )
    environment.globals.update(
        Axis=Axis, LEAST_DEALS=LEAST_DEALS, alike=alike, edits=edits, sheets=sheets, zip=zip
    )
    return environment


def _link(path: str, folder: Path) -> str:
    try:
        way = Path(os.path.relpath(Path(path).resolve(), folder.resolve()))
    except ValueError:  # on another drive
        return Path(path).resolve().as_uri()
    return quote(os.fsencode(way.as_posix()))  # a colon too, so that it cannot name a scheme
