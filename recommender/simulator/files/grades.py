"""Ratings as files spell them, and the rule that makes likes and dislikes of them."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .ids import tidy, translate
from .table import Table

WORDS = dict.fromkeys(("like", "liked", "up", "yes", "true", "👍"), "1") | dict.fromkeys(
    ("dislike", "disliked", "down", "no", "false", "👎"), "-1"
)
THOUSANDS_OR_DECIMAL = re.compile(r"-?[1-9]\d{0,2},\d{3}")
# Far above any scale or play count, and below any Unix time since 1973.
LARGEST_GRADE = 1e8


def read_grades(table: Table) -> NDArray[np.float64]:
    cells = table["rating"]
    grades = cells.cast(pl.Float64, strict=False)
    if grades.has_nulls():
        spellings = (
            cells.filter(grades.is_null()).drop_nulls().unique(maintain_order=True).to_list()
        )
        _refuse_doubtful_commas(table, spellings)
        plain = translate(cells, spellings, [_plain(cell) for cell in spellings], pl.String())
        grades = grades.fill_null(plain.cast(pl.Float64, strict=False))
    table.reject("rating", ~grades.is_finite().fill_null(False), "is not a number")
    table.reject(
        "rating",
        (grades.abs() >= LARGEST_GRADE).fill_null(False),
        "is too large to be one: if it is a time, say so in a header",
    )
    return grades.to_numpy()


def judge(
    users: NDArray[np.int64], grades: NDArray[np.float64], like_from: float | None
) -> tuple[NDArray[np.int64], str]:
    """A like (1), a dislike (-1) or no vote (0) for each rating, and the rule in words."""
    if like_from is not None:
        rule = f"A rating of {like_from:g} or more is a like, and any other a dislike."
        return np.where(grades >= like_from, 1, -1), rule
    if grades.min() == grades.max() != 0:
        kind = "like" if grades[0] > 0 else "dislike"
        return np.sign(grades).astype(np.int64), f"All ratings are equal, so each is a {kind}."
    # Without a -1, a 0 is the low end of a scale from 0 to 1.
    if grades.min() == -1 and are_signs(grades):
        return keep_signs(grades)
    rule = (
        "A rating above its user's mean is a like, and any other a dislike; "
        "a user whose ratings are all equal is judged against the file's mean."
    )
    return np.where(_above_mean(users, grades), 1, -1), rule


def are_signs(grades: NDArray[np.float64]) -> bool:
    return bool((np.sign(grades) == grades).all())


def keep_signs(grades: NDArray[np.float64]) -> tuple[NDArray[np.int64], str]:
    zero = "" if grades.all() else ", and 0 is no vote"
    return grades.astype(np.int64), f"Ratings keep their signs: 1 is a like, -1 a dislike{zero}."


def _above_mean(users: NDArray[np.int64], grades: NDArray[np.float64]) -> NDArray[np.bool_]:
    grade = pl.col("grade")
    rows = pl.DataFrame({"user": users, "grade": grades})
    own = rows.group_by("user").agg(low=grade.min(), high=grade.max(), mean=grade.mean())
    own = own.filter(pl.col("low") < pl.col("high")).select("user", "mean")
    means = rows.join(own, "user", "left", maintain_order="left")["mean"].fill_null(grades.mean())
    # The margin keeps a rating that equals the mean from passing it by a rounding error.
    return grades > means.to_numpy() + 1e-9 * np.abs(grades).max()


def _plain(cell: str) -> str:
    cell = tidy(cell).casefold().removeprefix("'").replace("−", "-")
    return WORDS.get(cell.rstrip("."), cell.replace(",", "."))


def _refuse_doubtful_commas(table: Table, spellings: list[str]) -> None:
    commas = [cell for cell in spellings if re.fullmatch(r"-?\d+,\d+", tidy(cell))]
    if commas and all(THOUSANDS_OR_DECIMAL.fullmatch(tidy(cell)) for cell in commas):
        cause = "is ambiguous: its comma may mark decimals or thousands. Write it without a comma"
        raise table.refusal("rating", commas[0], cause)
