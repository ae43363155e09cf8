"""Put sections together as one page that needs no other file, no script and no network."""

from itertools import count
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from recommender.simulator.report.parts import Section
from recommender.simulator.report.plots import svg


def render(title: str, introduction: list[str], sections: list[Section]) -> str:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    numbers = count()
    return environment.get_template("page.html").render(
        title=title,
        introduction=introduction,
        sections=sections,
        # Matplotlib escapes the text that it draws.
        plot=lambda chart: Markup(svg(chart, next(numbers))),
    )
