"""Ids as files spell them: whole numbers stay as they are, and names get a stable number."""

import hashlib
import re
import unicodedata
from decimal import Decimal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .errors import quoted
from .table import Table

LARGEST_ID = 2**63 - 1
SPREADSHEET_DIGITS = 15
ROUNDED = "was rounded by a spreadsheet: start from the original file, and keep the column as text"

# How spreadsheets are told to keep a number as text, and a tweet's address.
WRAPPED = re.compile(
    r"""'(\d+)|="(\d+)"|https?://(?:\w+\.)?(?:x|twitter)\.com/[\w/]+/status/(\d+)(?:[/?].*)?"""
)
GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*")
WITH_POINT = re.compile(r"(\d+)[.,]0+")
# A bare 12e34 is more likely part of a hexadecimal name.
EXPONENT = re.compile(r"(\d[.,]\d+(?=[eE])|\d(?=[eE]\+))[eE]\+?\d{1,3}")
NO_VALUE = re.compile(r"|N/?A|n/a|NULL|NaN|\\N|#N/A|#[A-Z/0]+[!?]")


def name_id(name: str) -> int:
    """The same 63-bit id for a name in every file and on every machine."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1


def read_ids(
    table: Table, role: str, *, optional: bool = False
) -> tuple[NDArray[np.int64], dict[int, str]]:
    """The column's ids, -1 where there is none, and the name behind each id that had one."""
    cells = table[role]
    ids = cells.cast(pl.Int64, strict=False)
    odd = (ids < 0).fill_null(True)
    names: dict[int, str] = {}
    if odd.any():
        spellings = cells.filter(odd).drop_nulls().unique(maintain_order=True).to_list()
        values = _values(table, role, spellings)
        names = {name_id(value): value for value in values if isinstance(value, str)}
        numbers = [name_id(value) if isinstance(value, str) else value for value in values]
        ids = ids.zip_with(~odd, translate(cells, spellings, numbers, pl.Int64()))
        _note_lookalikes(table, role, names)
    if not optional:
        table.reject(role, ids.is_null(), "is not an id")
    _refuse_zeroed_tails(table, role, ids)
    return ids.fill_null(-1).to_numpy(), names


def translate(cells: pl.Series, old: list[str], new: list, dtype: pl.DataType) -> pl.Series:
    """Each cell's counterpart in `new`, or null: odd spellings are worked out once each."""
    if not old:
        return pl.Series([None], dtype=dtype).new_from_index(0, len(cells))
    return cells.replace_strict(old, pl.Series(new, dtype=dtype), default=None, return_dtype=dtype)


def tidy(cell: str) -> str:
    """One spelling for what looks the same: accents, full-width forms and kinds of space."""
    return " ".join(unicodedata.normalize("NFKC", cell.replace("\0", "")).split())


def _values(table: Table, role: str, spellings: list[str]) -> list[int | str | None]:
    cells = [tidy(cell) for cell in spellings]
    mantissas = (found[1] for cell in cells if (found := EXPONENT.fullmatch(cell)))
    precision = max((sum(map(str.isdigit, mantissa)) for mantissa in mantissas), default=0)
    # 12.000 is twelve only where every id is written so; otherwise it is twelve thousand.
    points = len(cells) == table[role].drop_nulls().n_unique() and all(
        map(WITH_POINT.fullmatch, cells)
    )
    values = []
    for spelling, cell in zip(spellings, cells, strict=True):
        try:
            values.append(_value(cell, precision, points))
        except OverflowError as error:
            raise table.refusal(role, spelling, str(error)) from None
    return values


def _value(cell: str, precision: int, points: bool) -> int | str | None:
    if NO_VALUE.fullmatch(cell):
        return None
    if found := WRAPPED.fullmatch(cell):
        cell = found[found.lastindex or 0]
    elif not points and (found := GROUPED.fullmatch(cell)):
        cell = cell.replace(found[1], "")
    elif found := WITH_POINT.fullmatch(cell):
        return _unrounded(Decimal(found[1]), SPREADSHEET_DIGITS)
    elif EXPONENT.fullmatch(cell):
        return _unrounded(Decimal(cell.replace(",", ".")), min(precision, SPREADSHEET_DIGITS))
    if not cell.isdecimal():
        return cell
    if Decimal(cell) > LARGEST_ID:
        raise OverflowError(f"is too large: an id that is a number can be at most {LARGEST_ID}")
    return int(Decimal(cell))


def _unrounded(number: Decimal, digits: int) -> int:
    """A number that went through floating point is an id only if all its digits came out."""
    if number >= 10**digits or number != int(number):
        raise OverflowError(ROUNDED)
    return int(number)


def _refuse_zeroed_tails(table: Table, role: str, ids: pl.Series) -> None:
    """A spreadsheet keeps 15 digits and writes zeros for the rest, even without an exponent."""
    long = ids.filter(ids >= 10 ** (SPREADSHEET_DIGITS + 2))
    if long.is_empty() or (long % 1000 != 0).any():
        return
    # Round numbers that somebody made up have zeros in the digits before those, too.
    if (long.unique() % 10**7 != 0).sum() >= 3:
        raise table.refusal(role, table[role].filter(ids == long[0])[0], ROUNDED)


def _note_lookalikes(table: Table, role: str, names: dict[int, str]) -> None:
    seen: dict[str, str] = {}
    for name in names.values():
        if (other := seen.setdefault(name.casefold().rstrip("."), name)) != name:
            pair = f"{quoted(other)} and {quoted(name)}"
            table.notes.append(f"The {role} names {pair} are spelled differently, so count as two.")
            return
