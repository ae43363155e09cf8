"""Find the table in a file: its separator, its header if it has one, and what each column is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from . import grid
from .errors import FileError, Rejected, quoted

# Columns that ratings files often carry, and that are never one of ours under another name.
BYSTANDERS = {"", "index", "row", "text", "title", "url", "source", "author", "comment", "note"}

Roles = Mapping[str, str]
"""Each role's names, the likeliest first. The roles are in the order of a file with no header,
and the first two are required."""


@dataclass
class Table:
    """A text column for each role that the file has, and what was found wrong with its rows.

    spare: the columns with no role, by heading. With no header, "" is the first of them.
    """

    frame: pl.DataFrame
    headings: dict[str, str]
    spare: dict[str, pl.Series]
    faults: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __contains__(self, role: str) -> bool:
        return role in self.frame.columns

    def __getitem__(self, role: str) -> pl.Series:
        return self.frame[role]

    def assign(self, role: str, cells: pl.Series) -> None:
        self.frame = self.frame.with_columns(cells.alias(role))

    def refusal(self, role: str, cell: str, cause: str) -> FileError:
        """The error for a cell that puts the whole file in doubt."""
        line = self.frame.filter(pl.col(role) == cell)["line"][0]
        return FileError(f"the {role} {quoted(cell)} {cause}", line)

    def reject(self, role: str, bad: pl.Series, cause: str) -> None:
        for line, cell in self.frame.filter(bad).select("line", role).iter_rows():
            fault = f"{quoted(cell)} {cause}" if cell and cell.strip() else "is missing"
            self.faults.setdefault(line, f"the {role} {fault}")

    def settle(self) -> tuple[NDArray[np.bool_], list[Rejected]]:
        """Which rows stand, and why the others don't. Most must, or the file was misunderstood."""
        rejected = [Rejected(*fault) for fault in sorted(self.faults.items())]
        if 2 * len(rejected) > len(self.frame):
            line, cause = rejected[0]
            count = f"{len(rejected):,} of {len(self.frame):,} rows cannot be read"
            raise FileError(f"{cause} ({count})", line)
        return np.isin(self["line"].to_numpy(), list(self.faults), invert=True), rejected


def read_table(path: str | Path, roles: Roles, encoding: str) -> Table:
    text = grid.read_text(path, encoding)
    if re.match(r"\s*(\{\s*[\"}]|\[\s*[\[{\]])", text) or '"tweetrate-export"' in text[:200]:
        header, rows = grid.export_rows(text)
        return _table(grid.frame(rows, len(header) + 1), header, _named(header, roles))
    samples = {separator: grid.sample(text, separator) for separator in grid.SEPARATORS}
    separator = max(samples, key=lambda separator: _fit(samples[separator], separator, roles))
    rows = samples[separator]
    if not (usual := _usual_width(rows)):
        grid.cells(text, ",", 1, 1)  # A stray quotation mark is the better thing to report.
        wanted = ", ".join(roles)
        raise FileError(f"found no table of {wanted}" if text.strip() else "the file is empty")
    if found := _header(rows, roles):
        line, header = found
        first_line = line + 1 + "".join(header).count("\n")
        places = _places(header, roles, line)
    else:
        # A short row with a number in it is a faulty row, to be reported, and no title.
        first_line = next(n for n, row in rows if grid.width(row) >= usual or _has_number(row))
        header = [""] * usual
        places = dict(zip(roles, range(usual), strict=False))
    return _table(grid.cells(text, separator, first_line, len(header) + 1), header, places)


def _table(cells: pl.DataFrame, header: list[str], places: dict[str, int]) -> Table:
    def filled(column: int) -> pl.Expr:
        return (pl.col(str(column)).str.strip_chars_start() != "").fill_null(False)

    if not cells.select(filled(0).all()).item():
        cells = cells.filter(pl.any_horizontal(map(filled, range(len(header) + 1))))
    if cells.is_empty():
        raise FileError("the file has no rows of data")
    overlong = cells.filter(filled(len(header)))["line"]
    spare = [place for place in range(len(header)) if place not in places.values()]
    return Table(
        cells.select("line", **{role: pl.col(str(place)) for role, place in places.items()}),
        {role: _plain(header[place]) for role, place in places.items()},
        {_plain(header[place]): cells[str(place)] for place in reversed(spare)},
        dict.fromkeys(overlong, f"the row has more than {len(header)} cells"),
    )


def _fit(rows: list[grid.Row], separator: str, roles: Roles) -> tuple[bool, bool, float]:
    """How well a separator explains the first rows. Spaces are in many cells, so they come last."""
    headed = any(len(_known(row, roles)) >= 2 for _, row in rows)
    usual = _usual_width(rows)
    share = sum(grid.width(row) >= usual for _, row in rows) / len(rows) if usual else 0
    likely = share >= 0.5 and separator != " "
    return likely and (headed or share > 0.8), headed, bool(usual) + likely


def _usual_width(rows: list[grid.Row]) -> int:
    widths = Counter(n for _, row in rows if (n := grid.width(row)) > 1)
    return max(widths, key=lambda n: (widths[n], n), default=0)


def _header(rows: list[grid.Row], roles: Roles) -> grid.Row | None:
    """The row that names most roles, or else a first row of words above rows with numbers."""
    usual = _usual_width(rows)
    first, *rest = (row for row in rows if grid.width(row[1]) >= usual)
    # Further down, a row with numbers is data, even if its user is called "user".
    candidates = [row for row in rows if row is rows[0] or not _has_number(row[1])]
    best = max(candidates, key=lambda row: len(_known(row[1], roles)))
    if len(_known(best[1], roles)) >= 2:
        return best
    numbered = [_has_number(row) for _, row in rest]
    return first if not _has_number(first[1]) and 2 * sum(numbered) > len(numbered) else None


def _has_number(row: list[str]) -> bool:
    return any(re.match(r"\s*[-+]?\d", cell) for cell in row)


def _plain(heading: str) -> str:
    """'User ID', 'userId', 'user_id:token' and 'User (name)' are all 'user'."""
    heading = re.split(r"[(\[:]", unicodedata.normalize("NFKC", heading).casefold())[0]
    return re.sub(r"(?<=.)(idstr|id|idx)$", "", re.sub(r"[\W_]", "", heading))


def _known(header: list[str], roles: Roles) -> dict[str, int]:
    headings = [_plain(heading) for heading in header]
    places: dict[str, int] = {}
    for role, names in roles.items():
        found = (headings.index(name) for name in names.split() if name in headings)
        if (place := next((n for n in found if n not in places.values()), None)) is not None:
            places[role] = place
    return places


def _places(header: list[str], roles: Roles, line: int) -> dict[str, int]:
    """Columns go by name. Unknown names go by position, if each known one is in its place."""
    places = _known(header, roles)
    for role, place in places.items():
        if [name.strip() for name in header].count(header[place].strip()) > 1:
            raise FileError(
                f"two columns are called {quoted(header[place])}: which is the {role}?", line
            )
    usual = {role: place for place, role in enumerate(roles)}
    unknown = [n for n, name in enumerate(header) if _plain(name) not in BYSTANDERS]
    if grid.width(header) <= len(roles) and places.items() <= usual.items():
        places |= {role: n for role, n in usual.items() if n in unknown}
    unknown = [n for n in unknown if n not in places.values()]
    # A table of votes may lack ratings or times, but not while a column might be holding them.
    needed = [role for role in roles if usual[role] < 2 or (unknown and role in ("rating", "time"))]
    return _complete(places, needed, header, line)


def _named(header: list[str], roles: Roles) -> dict[str, int]:
    return _complete(_known(header, roles), list(roles)[:2], header, None)


def _complete(
    places: dict[str, int], needed: list[str], header: list[str], line: int | None
) -> dict[str, int]:
    if missing := next((role for role in needed if role not in places), None):
        names = ", ".join(quoted(name) for name in header[:12])
        raise FileError(f"found no {missing} column among {names}: name one '{missing}'", line)
    return places
