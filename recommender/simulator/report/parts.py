"""What a report is made of, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field

Numbers = Sequence[float | None]


@dataclass(frozen=True)
class Series:
    """margins: half the width of each point's 95% interval.

    style: which colour and dashes a line takes, where its place in the chart should not decide.
    """

    name: str
    x: Sequence[float] | Sequence[str]
    y: Numbers
    margins: Numbers | None = None
    style: int | None = None


@dataclass(frozen=True)
class Chart:
    """kind is "lines", "bars" (x holds names) or "heat" (each series is a row, named for its y)."""

    title: str
    x_title: str
    y_title: str
    series: list[Series]
    kind: str = "lines"
    log_x: bool = False
    legend_title: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in (self.header, *self.rows)
        ]
        return "\n".join([self.title, *lines])


@dataclass(frozen=True)
class Claim:
    """holds is None where the data cannot say."""

    text: str
    holds: bool | None
    evidence: str
    verdict: str = field(init=False)

    def __post_init__(self) -> None:
        verdicts = {True: "borne out", False: "not borne out", None: "cannot be judged"}
        object.__setattr__(self, "verdict", verdicts[self.holds])


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    claims: list[Claim] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
