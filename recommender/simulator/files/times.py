"""Times as files spell them, as Unix seconds. A time with no zone is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from recommender.config import DAY

from .errors import quoted
from .ids import GROUPED, ROUNDED, tidy, translate
from .table import Table

# Seconds reach this in the year 5138, and milliseconds did in 1973.
LARGEST_SECONDS = 1e11
# Spreadsheets count days from 1899: these are 1970 and 2100.
SERIAL_EPOCH, SERIAL_END = 25_569, 73_051

ISO_FORMATS = ("%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S")
DATE_FORMATS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y", "%d %b %y")
YEAR_LAST = re.compile(r"(\d\d?)[/. -]+(\d\d?)(?:[/. -]+(\d{4})|[/.](\d\d))")
WEEKDAY = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+")
CLOCK = (
    r"(?i)^(?<date>.*?)(?:(?:T|,? |,? at )(?<hour>[01]?\d|2[0-3]):(?<minute>[0-5]\d)"
    r"(?::(?<second>[0-5]\d)(?:[.,]\d+)?)? ?(?<half>[ap]m)? ?(?:Z|UTC|GMT)?"
    r"(?:(?<sign>[-+])(?<zone_hour>[01]?\d):?(?<zone_minute>[0-5]\d)?)?(?<year> \d{4})?)?$"
)
# Where a file may hold the other half of a time that is split over two columns.
DATE_HEADINGS = ("date", "day", "votedat", "ratedat", "createdat", "created", "when")
CLOCK_HEADINGS = ("time", "timeofday", "clock", "hour", "")
# 23:59:59 without its colons.
LARGEST_CLOCK = 235_959


def read_times(table: Table, *, day_first: bool | None) -> NDArray[np.int64]:
    clocks = _clocks_apart(table)
    seconds = _seconds(table, day_first)
    # A column that has its own times of day needs no others.
    if clocks is not None and (seconds % DAY == 0).all():
        seconds += _times_of_day(table, clocks)
    valid = seconds.is_between(0, LARGEST_SECONDS).fill_null(False)
    table.reject("time", ~valid, "is not a date or a Unix time from 1970 on")
    return np.where(valid.to_numpy(), seconds.to_numpy(), 0).astype(np.int64)


def _clocks_apart(table: Table) -> pl.Series | None:
    """The times of day, if they have a column of their own. The dates become the table's time."""
    cells = table["time"]
    dates = [table.spare[name] for name in DATE_HEADINGS if name in table.spare]
    # Beside a date, 142030 or 0.597 under "time" is some time of day, and no moment of 1970.
    if dates and (_are_clocks(cells) or (table.headings["time"] == "time" and _are_small(cells))):
        table.assign("time", dates[0])
        return cells
    others = (table.spare[name] for name in CLOCK_HEADINGS if name in table.spare)
    return next(filter(_are_clocks, others), None)


def _are_clocks(cells: pl.Series) -> bool:
    clocks = cells.str.contains(r"^\s*\d\d?:\d\d")
    return 2 * clocks.sum() > clocks.count()


def _are_small(cells: pl.Series) -> bool:
    small = cells.cast(pl.Float64, strict=False) <= LARGEST_CLOCK
    return 2 * small.sum() > len(small)


def _times_of_day(table: Table, clocks: pl.Series) -> pl.Series:
    """Seconds from midnight UTC. An empty cell is midnight, as a date alone is."""
    table.assign("time of day", clocks)
    parts = _parts((" " + _spaced(clocks).fill_null("")).str.strip_chars_end())
    table.reject("time of day", (parts["date"] != "").fill_null(True), "is not one like 14:20:30")
    return _clock_seconds(parts)


def _seconds(table: Table, day_first: bool | None) -> pl.Series:
    cells = table["time"]
    numbers = cells.cast(pl.Float64, strict=False)
    seconds = _iso(cells) if numbers.has_nulls() else numbers.clear(len(cells))
    if (odd := numbers.is_null() & seconds.is_null()).any():
        spaced = _spaced(cells.zip_with(odd, cells.clear(len(cells))))
        numbers = numbers.fill_null(_spelled_numbers(spaced))
        seconds = seconds.fill_null(_spelled_dates(table, spaced, day_first))
    _refuse_rounded(table, numbers)
    return seconds.fill_null(_from_numbers(table, numbers))


def _spaced(cells: pl.Series) -> pl.Series:
    return cells.str.normalize("NFKC").str.replace_all(r"\s+", " ").str.strip_chars()


def _iso(cells: pl.Series) -> pl.Series:
    """The common spellings, many times faster than the general way below."""
    for pattern in ISO_FORMATS:
        if _stamps(cells.head(20), pattern).is_not_null().any():
            # The parser would take 15-03-24 for the year 15, and hide it from the general way.
            seconds = _stamps(cells, pattern)
            return seconds.set((seconds < 0).fill_null(False), None)
    return pl.Series(dtype=pl.Float64).clear(len(cells))


def _stamps(cells: pl.Series, pattern: str) -> pl.Series:
    stamps = cells.str.to_datetime(pattern, strict=False, time_unit="ms", cache=False)
    return stamps.dt.epoch("s").cast(pl.Float64)


def _spelled_numbers(cells: pl.Series) -> pl.Series:
    spellings = cells.filter(cells.str.contains(r"^[\d,. '’]+([eE]\+?\d+)?$")).unique().to_list()
    plain = [
        cell.replace(found[1], "") if (found := GROUPED.fullmatch(cell)) else cell.replace(",", ".")
        for cell in spellings
    ]
    return translate(cells, spellings, plain, pl.String()).cast(pl.Float64, strict=False)


def _refuse_rounded(table: Table, numbers: pl.Series) -> None:
    """1.71051E+12 is a time to the nearest three hours."""
    short = table["time"].filter((numbers >= 1e8) & (numbers % 1000 == 0))
    short = short.filter(short.str.contains(r"^\s*\d([.,]\d{1,5})?[eE]"))
    if 2 * len(short) > len(numbers):
        raise table.refusal("time", short[0], ROUNDED)


def _from_numbers(table: Table, numbers: pl.Series) -> pl.Series:
    def nearly_all(low: float, high: float) -> bool:
        return numbers.is_between(low, high).sum() > 0.7 * numbers.count()

    for digits, pattern in ((8, "%Y%m%d"), (14, "%Y%m%d%H%M%S")):
        if nearly_all(1970 * 10 ** (digits - 4), 2100 * 10 ** (digits - 4)):
            dates = _stamps(numbers.cast(pl.Int64, strict=False).cast(pl.String), pattern)
            if dates.count() > 0.9 * numbers.count():
                return dates
    if numbers.count() and numbers.drop_nans().is_between(SERIAL_EPOCH, SERIAL_END).all():
        if (numbers % 1 > 0).any() or table.headings["time"] not in ("", "timestamp", "ts"):
            table.notes.append("The times are read as a spreadsheet's day numbers.")
            return ((numbers - SERIAL_EPOCH) * DAY).round()
        table.notes.append(
            "The times are read as seconds. Call the column 'date' if they are days."
        )
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        numbers = numbers.zip_with((numbers < LARGEST_SECONDS).fill_null(True), numbers / 1000)
    return numbers


def _spelled_dates(table: Table, cells: pl.Series, day_first: bool | None) -> pl.Series:
    """Split off the clock, so that each distinct day is worked out once."""
    parts = _parts(cells)
    dates = parts["date"] + parts["year"].fill_null("")
    spellings = dates.drop_nulls().unique(maintain_order=True).to_list()
    if day_first is None:
        day_first = _day_comes_first(table, dates, spellings)
    days = [_midnight(date, day_first) for date in spellings]
    return translate(dates, spellings, days, pl.Float64()) + _clock_seconds(parts)


def _parts(cells: pl.Series) -> pl.DataFrame:
    """A column for each of CLOCK's groups."""
    return cells.str.extract_groups(CLOCK).struct.unnest()


def _clock_seconds(parts: pl.DataFrame) -> pl.Series:
    def number(part: str) -> pl.Expr:
        return pl.col(part).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = (number("hour") % 12 + 12 * (half == "pm")).fill_null(number("hour"))
    zone = number("zone_hour") * 3600 + number("zone_minute") * 60
    zone = pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone)
    return parts.select(hour * 3600 + number("minute") * 60 + number("second") - zone).to_series()


def _day_comes_first(table: Table, dates: pl.Series, spellings: list[str]) -> bool:
    """Whether 01/02/2024 is in February. Only a date elsewhere in the column can tell."""

    def cell(date: str) -> str:
        return table["time"].filter(dates == date)[0]

    readings = {
        date: (_midnight(date, True), _midnight(date, False))
        for date in spellings
        if YEAR_LAST.fullmatch(WEEKDAY.sub("", date))
    }
    by_day = [d for d, (day, month) in readings.items() if day is not None and month is None]
    by_month = [d for d, (day, month) in readings.items() if day is None and month is not None]
    if by_day and by_month:
        cause = f"has the month first, but {quoted(by_day[0])} has the day first"
        raise table.refusal("time", cell(by_month[0]), cause)
    doubtful = [date for date, (day, month) in readings.items() if day != month]
    if doubtful and not (by_day or by_month):
        cause = (
            "is ambiguous: no date in the column shows whether the day or the month comes first. "
            "Say which does, or write the dates as 2024-12-31"
        )
        raise table.refusal("time", cell(doubtful[0]), cause)
    return bool(by_day)


def _midnight(date: str, day_first: bool) -> float | None:
    date = WEEKDAY.sub("", tidy(date))
    patterns: tuple[str, ...] = DATE_FORMATS
    if found := YEAR_LAST.fullmatch(date):
        patterns = (("%d %m " if day_first else "%m %d ") + ("%Y" if found[3] else "%y"),)
    words = re.sub(r"[-/., ]+", " ", date).strip()
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(words, pattern).replace(tzinfo=UTC).timestamp()
    return None
