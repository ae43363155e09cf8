"""Draw a chart as SVG that can sit inside a page."""

import io
import re
import textwrap
import warnings
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from recommender.simulator.report.parts import Chart, Numbers

# Okabe and Ito's colours, which stay apart under colour blindness, and more to make twelve.
COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#222", "#888", "#60a", "#852", "#9a0", "#c03"),
)
MARKERS, DASHES = "osD^vP*X", ("-", "--", "-.", ":")
WIDTH, HEIGHT, ROW_HEIGHT = 4.6, 3.0, 0.2
MOST_MARKERS, MOST_TICKS = 25, 12
STEPS = (1, 2, 5, 10)
STYLE: dict = {
    "svg.fonttype": "none",
    # A name with dollar signs is a name, not a formula.
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def svg(chart: Chart, number: int) -> str:
    """`number` keeps the ids in this plot apart from those of the page's other plots."""
    text = io.StringIO()
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": str(number)}), warnings.catch_warnings():
        # The browser draws the text, in fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        draw(chart).savefig(text, format="svg", metadata=blank)
    drawing = text.getvalue()[text.getvalue().index("<svg") :]
    # Every plot numbers its groups from 1, and nothing refers to them.
    drawing = re.sub(r'<g id="[^"]*"', "<g", drawing)
    return re.sub(r"<style.*?</style>", "", drawing, count=1)


def draw(chart: Chart) -> Figure:
    figure = Figure((WIDTH, HEIGHT), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=chart.x_title, ylabel=chart.y_title)
    {"lines": _lines, "bars": _bars, "heat": _heat}[chart.kind](axes, chart)
    if all(value is None for series in chart.series for value in series.y):
        axes.text(0.5, 0.5, "Nothing to measure", ha="center", transform=axes.transAxes)
    if chart.kind != "heat":
        names = [_short(series.name, 48) for series in chart.series]
        columns = min(max(50 // (max(map(len, names)) + 6), 1), len(names))
        handles: list = axes.containers if chart.kind == "bars" else axes.get_lines()
        title = chart.legend_title or None
        figure.legend(handles, names, loc="outside lower center", ncols=columns, title=title)
        rows = -(-sum(name.count("\n") + 1 for name in names) // columns) + bool(title)
        figure.set_figheight(figure.get_figheight() + ROW_HEIGHT * rows)
    return figure


def _short(name: str, width: int) -> str:
    return textwrap.fill(name, width, max_lines=3, placeholder="…", break_on_hyphens=False)


def _floats(values: Numbers) -> np.ndarray:
    return np.array(values, dtype=np.float64)


def _lines(axes: Axes, chart: Chart) -> None:
    for at, series in enumerate(chart.series):
        style = at if series.style is None else series.style
        color, marker, dashes = (each[style % len(each)] for each in (COLORS, MARKERS, DASHES))
        x, y = np.array(series.x), _floats(series.y)
        marked = marker if len(x) <= MOST_MARKERS else ""
        axes.plot(x, y, color=color, marker=marked, markersize=4, linestyle=dashes, linewidth=1.4)
        if series.margins:
            spread = _floats(series.margins)
            axes.fill_between(x, y - spread, y + spread, color=color, alpha=0.12, linewidth=0)
    axes.grid()
    places = sorted({x for series in chart.series for x in series.x})
    if chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        if len(places) <= MOST_TICKS:
            axes.set_xticks(_spaced(np.array(places, dtype=np.float64)))
    elif places and all(isinstance(x, int) for x in places):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=STEPS, integer=True, min_n_ticks=1))


def _spaced(places: np.ndarray) -> list[float]:
    """The ticks of a logarithmic axis whose labels have room."""
    least, ticks = (places[-1] / places[0]) ** 0.08, [places[0]]
    for place in places[1:]:
        if place >= ticks[-1] * least:
            ticks.append(place)
    return ticks


def _bars(axes: Axes, chart: Chart) -> None:
    """Lying down, so that long names fit: the names go up the side, under the y title."""
    names, thickness = chart.series[0].x, 0.8 / len(chart.series)
    for at, (color, series) in enumerate(zip(cycle(COLORS), chart.series)):
        places = np.arange(len(names)) + (at + 0.5) * thickness - 0.4
        lengths = _floats(series.y)
        axes.barh(places, lengths, thickness, color=color)
        if series.margins:
            spread = _floats(series.margins)
            axes.hlines(places, lengths - spread, lengths + spread, color="#222", linewidth=1)
    labels = [_short(str(name), 22) for name in names]
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=STEPS))
    axes.grid(axis="x")
    lines = max(len(chart.series) * 0.7, *(label.count("\n") + 1 for label in labels))
    axes.figure.set_figheight(max(HEIGHT, 0.8 + ROW_HEIGHT * lines * len(names)))  # type: ignore[union-attr]


def _heat(axes: Axes, chart: Chart) -> None:
    grid = np.array([_floats(series.y) for series in chart.series])
    known = grid[~np.isnan(grid)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    cells = axes.pcolormesh(grid, cmap="viridis", vmin=low, vmax=high if high > low else low + 1)
    axes.set_xticks(np.arange(grid.shape[1]) + 0.5, [str(x) for x in chart.series[0].x])
    axes.set_yticks(np.arange(len(grid)) + 0.5, [series.name for series in chart.series])
    scale = axes.figure.colorbar(cells, label=chart.legend_title)
    # Left as shapes, since an embedded picture would be blurred.
    scale.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]
    if max(grid.shape) <= 8:
        for row, column in zip(*np.nonzero(~np.isnan(grid)), strict=True):
            value = grid[row, column]
            color = "black" if value - low > 0.55 * (high - low) else "white"
            style = {"ha": "center", "va": "center", "color": color, "size": 8}
            axes.text(column + 0.5, row + 0.5, f"{value:.3f}", style)
