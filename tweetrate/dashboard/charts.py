"""Charts as plain numbers. Templates draw them in SVG, in percent, so that they fit any width."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Format = Callable[[float], str]


def count(value: float) -> str:
    return f"{value:,.0f}"


def count_up_to(value: int, limit: int) -> str:
    return count(value) + "+" * (value >= limit)


def percent(value: float) -> str:
    return f"{value:.0%}"


def seconds(value: float) -> str:
    return f"{value:,.0f} s" if value >= 10 else f"{value:.2g} s"


class Block(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    series: int
    label: str


class Bar(NamedTuple):
    label: str
    length: float
    value: str


@dataclass(frozen=True)
class Columns:
    """Values over time. Several series are stacked; None is a time with no figure."""

    title: str
    caption: str
    times: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    show: Format
    least_top: float
    template = "admin/pages/columns.html"

    @property
    def top(self) -> float:
        """A round number whose half is round too."""
        stacks = zip(*self.series.values(), strict=True)
        most = max(self.least_top, *(sum(filter(None, stack)) for stack in stacks))
        unit = 10 ** math.floor(math.log10(most))
        return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= most)

    @property
    def scale(self) -> list[str]:
        return [self.show(self.top * part) for part in (1, 0.5, 0)]

    @property
    def blocks(self) -> list[Block]:
        blocks, top, slot = [], self.top, 100 / len(self.times)
        for place, time in enumerate(self.times):
            y = 100.0
            for number, (name, values) in enumerate(self.series.items()):
                if value := values[place]:
                    height = 100 * value / top
                    y -= height
                    label = f"{time}, {name.lower()}: {self.show(value)}"
                    blocks.append(Block((place + 0.1) * slot, y, 0.8 * slot, height, number, label))
        return blocks

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        """The same as text, latest first."""
        return [
            (time, [self.show(value or 0) for value in values])
            for time, *values in zip(self.times, *self.series.values(), strict=True)
            if any(value is not None for value in values)
        ][::-1]


@dataclass(frozen=True)
class Bars:
    """A few values side by side, as (label, value, the value in words)."""

    title: str
    caption: str
    values: Sequence[tuple[str, float, str]]
    when_empty: str
    template = "admin/pages/bars.html"

    @property
    def bars(self) -> list[Bar]:
        top = max((value for _, value, _ in self.values), default=0) or 1
        return [Bar(label, max(0, 100 * value / top), text) for label, value, text in self.values]
