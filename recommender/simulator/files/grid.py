"""From a file on disk to rows of text cells, each row with its line number."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import polars as pl

from .errors import FileError

SEPARATORS = ("::", "\t", ";", ",", "|", " ")
# MovieLens's two separators come with no quoting: a title may start with a quotation mark.
UNQUOTED = ("::", "|")
UNIT_SEPARATOR = "\x1f"
SAMPLE_ROWS = 60
SAMPLE_CHARACTERS = 200_000

Row = tuple[int, list[str]]


def read_text(path: str | Path, encoding: str) -> str:
    try:
        data = Path(path).read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise FileError("this is a zip archive or a workbook: unpack it, or save it as CSV")
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        raise FileError(
            f"the text is not {error.encoding}: save it as 'CSV UTF-8', or name its encoding",
            error.object.count(b"\n", 0, error.start) + 1,
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"the gzip file is damaged or cut short ({error})") from error
    except OSError as error:
        raise FileError(f"cannot open {path}: {error.strerror}") from error
    except LookupError as error:
        raise FileError(str(error)) from error


def sample(text: str, separator: str) -> list[Row]:
    """The first rows that hold anything, as far as they can be read with this separator."""
    found: list[Row] = []
    with suppress(FileError):
        filled = (row for row in _rows(text[:SAMPLE_CHARACTERS], separator) if width(row[1]))
        found.extend(islice(filled, SAMPLE_ROWS))
    return found


def width(cells: list[str]) -> int:
    """How many cells a row has, up to its last filled one."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def cells(text: str, separator: str, first_line: int, columns: int) -> pl.DataFrame:
    """The rows from `first_line` on: their "line", and text columns "0", "1"…"""
    body = "".join(text.split("\n", first_line - 1)[first_line - 1 :])
    quoted = '"' in body and separator not in UNQUOTED
    if quoted and not _strictly_quoted(body, separator):
        # The csv module is slow, but takes a space before a quotation mark or one inside a cell.
        return frame(list(_rows(body, separator, first_line)), columns)
    body, separator = _one_character(body, separator)
    header = separator.join(map(str, range(columns)))
    table = pl.read_csv(
        f"{header}\n{body}".encode(),
        separator=separator,
        quote_char='"' if quoted else None,
        infer_schema=False,
        truncate_ragged_lines=True,
    )
    breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
    earlier_breaks = breaks.cum_sum() - breaks if quoted else 0
    return table.with_columns(line=pl.int_range(pl.len()) + first_line + earlier_breaks)


def frame(rows: list[Row], columns: int) -> pl.DataFrame:
    data = {
        str(n): pl.Series(
            [row[n] or None if n < len(row) else None for _, row in rows], dtype=pl.String
        )
        for n in range(columns)
    }
    return pl.DataFrame({"line": pl.Series([line for line, _ in rows], dtype=pl.Int64), **data})


def export_rows(text: str) -> tuple[list[str], list[Row]]:
    """TweetRate's JSON export as a header and rows. A vote's place in the list is its line."""
    try:
        export = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(f"this is not valid JSON ({error.msg})", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise FileError(f"this JSON cannot be read ({error})") from error
    match export:
        case {
            "format": "tweetrate-export",
            "version": 1 | "1",
            "member": {"username": str(username)},
            "votes": list(votes),
        }:
            keys = ["tweet_id", "value", "voted_at", "source", "text", "author_handle"]
            rows = [[username, *(_field(vote, key) for key in keys)] for vote in votes]
            return ["member", *keys], list(enumerate(rows, 1))
    raise FileError(
        "this JSON is not a TweetRate export, which has format 'tweetrate-export', version 1, "
        "a member with a username, and a list of votes"
    )


def _field(vote: object, key: str) -> str:
    value = vote.get(key) if isinstance(vote, dict) else None
    # JSON can spell half a surrogate pair, which no text column can hold.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _strictly_quoted(text: str, separator: str) -> bool:
    """Whether every quotation mark is where RFC 4180 allows one."""
    cell = rf'(?:"(?:[^"]|"")*"|[^"\n{separator}]*)'
    pattern = rf"\A{cell}(?:[\n{separator}]{cell})*\z"
    return separator != " " and pl.Series([text]).str.contains(pattern).item()


def _one_character(text: str, separator: str) -> tuple[str, str]:
    if separator == "::":
        return text.replace("::", UNIT_SEPARATOR), UNIT_SEPARATOR
    if separator == " " and ("  " in text or "\n " in text or text.startswith(" ")):
        return re.sub(r"(?m)^ +|(?<= ) +", "", text), " "
    return text, separator


def _rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    quote = None if separator in UNQUOTED else '"'
    text, separator = _one_character(text, separator)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = first_line
    try:
        for row in reader:
            yield line, row
            line = first_line + reader.line_num
    except csv.Error as error:
        raise FileError(f"a quotation mark is unclosed or out of place ({error})", line) from error
