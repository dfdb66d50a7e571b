"""Prints a battle report, with its charts, as HTML or as Markdown."""

import base64
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2
from pydantic_core import to_json

from game.review.chart.drawing import track_chart
from game.review.chart.moments import moment_chart
from game.review.chart.printing import chart_png
from game.review.models import Review
from game.review.places import Places
from game.review.report.document import Report
from game.review.report.sections import TRACK_CHART, chart_name, report_of
from game.review.report.turning_points import turning_points_of

TEMPLATES = jinja2.FileSystemLoader(Path(__file__).parent)
_DPI = 160
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")


@dataclass(frozen=True)
class IllustratedReport:
    report: Report
    charts: Mapping[str, bytes]
    """Each chart as a PNG, by its file name."""

    @property
    def data_urls(self) -> dict[str, str]:
        return {
            name: f"data:image/png;base64,{base64.b64encode(png).decode()}"
            for name, png in self.charts.items()
        }


def illustrated_report(review: Review, *, with_track_chart: bool = True) -> IllustratedReport:
    """Leave out the track chart if you have drawn it already."""
    points, places = turning_points_of(review), Places(review)
    drawings = {TRACK_CHART: track_chart(review)} if with_track_chart else {}
    drawings |= {
        chart_name(index): moment_chart(
            review, places, point.beat, point.ship, point.by, point.shot, sinks=point.sinks
        )
        for index, point in enumerate(points)
    }
    charts = {name: chart_png(drawing, _DPI) for name, drawing in drawings.items()}
    return IllustratedReport(report_of(review, points), charts)


def report_html(whole: IllustratedReport) -> bytes:
    """Returns one page that holds its pictures and has no script."""
    template = jinja2.Environment(loader=TEMPLATES, autoescape=True).get_template("page.html")
    return template.render(report=whole.report, charts=whole.data_urls).encode()


def report_json(whole: IllustratedReport) -> bytes:
    """Returns the report's sections, and its charts as data URLs by their names."""
    return to_json({"report": whole.report, "charts": whole.data_urls})


def report_markdown(report: Report, folder: str) -> bytes:
    """Returns Markdown that expects its pictures in a folder beside it."""
    return ("\n\n".join(_blocks(report, quote(folder))) + "\n").encode()


def report_zip(whole: IllustratedReport) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("report.md", report_markdown(whole.report, "pictures"))
        for name, png in whole.charts.items():
            archive.writestr(f"pictures/{name}", png)
    return file.getvalue()


def _text(text: str) -> str:
    """Players' names stay text, whatever marks they hold."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _blocks(report: Report, folder: str) -> Iterator[str]:
    yield f"# {_text(report.title)}"
    yield from [f"*{_text(report.subtitle)}*"] * bool(report.subtitle)
    for section in report.sections:
        yield f"{'#' * section.level} {_text(section.heading)}"
        yield from map(_text, section.paragraphs)
        if table := section.table:
            lines = [
                map(_text, table.headings),
                ["---"] * len(table.headings),
                *(map(_text, row) for row in table.rows),
            ]
            yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        yield from [f"*{_text(section.note)}*"] * bool(section.note)
        if section.chart:
            yield f"![A chart: {_text(section.heading)}]({folder}/{section.chart})"
    yield f"*{_text(report.credit)}*"
