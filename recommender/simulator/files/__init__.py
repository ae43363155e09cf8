"""Read tables of ratings, item texts and follows, as data sets, people and spreadsheets save them.

Every reader raises FileError for a file that it cannot read without guessing, and lists in
`rejected` the rows that it left out. `encoding` is any of Python's names for one.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .errors import FileError, Rejected
from .grades import are_signs, judge, keep_signs, read_grades
from .ids import name_id, read_ids
from .table import Table, read_table
from .times import read_times

__all__ = [
    "UTF8",
    "FileError",
    "FollowFile",
    "Rejected",
    "TextFile",
    "VoteFile",
    "name_id",
    "read_follows",
    "read_texts",
    "read_votes",
]

UTF8 = "utf-8-sig"
USER = "user member voter rater reviewer customer reader person participant username u"
ITEM = "item tweet movie product book film song track article post status asin isbn i"
VOTE_ROLES = {
    "user": f"{USER} account screenname handle name",
    "item": f"{ITEM} business anime game artist comment statement itemname tweeturl url title",
    "rating": "rating value vote score stars grade overall bookrating like liked label weight",
    "time": "timestamp time votedat ratedat datetime date createdat created ts unixtime "
    "unixreviewtime timestampms epoch when day",
}
TEXT_ROLES = {
    "item": f"{ITEM} comment id",
    "text": "text fulltext title body commentbody content description name tweet",
    "genres": "genres genre tags",
    "author": "author authorhandle handle screenname",
}
FOLLOW_ROLES = {
    "user": f"follower {USER} source from src",
    "followed": "followed followee following follows friend target to dst account",
}
EXPORT_HEADINGS = {"user": "member", "item": "tweet", "rating": "value", "time": "votedat"}


@dataclass(frozen=True)
class VoteFile:
    """Votes in time order; rows with equal times keep the file's order. Repeats are kept."""

    users: NDArray[np.int64]
    items: NDArray[np.int64]
    values: NDArray[np.int64]  # 1, -1, or 0 for a withdrawal
    times: NDArray[np.int64]  # Unix seconds, or 0, 1, 2, ... unless `timed`
    grades: NDArray[np.float64]  # as the file has them
    # Only TweetRate's export tells likes from an X archive, and votes on protected tweets.
    archived: NDArray[np.bool_]
    protected: NDArray[np.bool_]
    user_names: dict[int, str]
    item_names: dict[int, str]
    rule: str
    rejected: list[Rejected]
    notes: list[str]  # sentences on how the file was read, which its owner should see
    timed: bool

    def __len__(self) -> int:
        return len(self.users)

    @property
    def like_share(self) -> float:
        return float((self.values > 0).sum() / max(np.count_nonzero(self.values), 1))


@dataclass(frozen=True)
class TextFile:
    items: NDArray[np.int64]
    texts: list[str]
    authors: NDArray[np.int64]  # -1 where unknown
    rejected: list[Rejected]


@dataclass(frozen=True)
class FollowFile:
    users: NDArray[np.int64]
    followed: NDArray[np.int64]
    names: dict[int, str]
    rejected: list[Rejected]
    notes: list[str]


def read_votes(
    path: str | Path,
    *,
    like_from: float | None = None,
    day_first: bool | None = None,
    encoding: str = UTF8,
) -> VoteFile:
    """Read user, item, rating and time. `day_first` settles dates such as 01/02/2024."""
    if like_from is not None and not np.isfinite(like_from):
        raise ValueError(f"like_from must be a number, not {like_from}")
    table = read_table(path, VOTE_ROLES, encoding)
    count = len(table.frame)
    users, user_names = read_ids(table, "user")
    items, item_names = read_ids(table, "item")
    grades = read_grades(table) if "rating" in table else np.ones(count)
    times = read_times(table, day_first=day_first) if "time" in table else np.arange(count)
    if "rating" not in table:
        table.notes.append("The file has no rating column, so every row counts as a rating of 1.")
    if "time" not in table:
        table.notes.append("The file has no time column, so its rows are taken in order.")
    good, rejected = table.settle()
    archived, protected = _from_source(table, "archive"), _from_source(table, "protected")
    rows = pl.DataFrame([times, users, items, grades, archived, protected], orient="col")
    rows = rows.filter(good).sort(pl.first(), maintain_order=True)
    times, users, items, grades, archived, protected = (
        column.to_numpy(writable=True) for column in rows
    )
    if table.headings == EXPORT_HEADINGS and are_signs(grades):
        values, rule = keep_signs(grades)
    else:
        values, rule = judge(users, grades, like_from)
    return VoteFile(
        users=users,
        items=items,
        values=values,
        times=times,
        grades=grades,
        archived=archived,
        protected=protected,
        user_names=_used(user_names, users),
        item_names=_used(item_names, items),
        rule=rule,
        rejected=rejected,
        notes=table.notes,
        timed="time" in table,
    )


def read_texts(path: str | Path, *, encoding: str = UTF8) -> TextFile:
    """Read item and text, and under a header also genres and author."""
    table = read_table(path, TEXT_ROLES, encoding)
    items, _ = read_ids(table, "item")
    authors = np.full(len(items), -1)
    if table.headings.get("author"):
        authors, _ = read_ids(table, "author", optional=True)
    texts = table["text"].fill_null("").str.strip_chars()
    # MovieLens's and MovieTweetings' movies.dat end with the genres; wider files have other things.
    if table.headings.get("genres") or ("genres" in table and "author" not in table):
        genres = table["genres"].fill_null("").str.replace_all("|", " ", literal=True)
        texts = (texts + " " + genres.str.strip_chars()).str.strip_chars()
    good, rejected = table.settle()
    texts, authors = texts.filter(good).str.normalize("NFC"), authors[good]
    return TextFile(items[good], texts.to_list(), authors, rejected)


def read_follows(path: str | Path, *, encoding: str = UTF8) -> FollowFile:
    """Read who follows, and whom. A name has the same id here as in the other files."""
    table = read_table(path, FOLLOW_ROLES, encoding)
    users, user_names = read_ids(table, "user")
    followed, followed_names = read_ids(table, "followed")
    good, rejected = table.settle()
    users, followed = users[good], followed[good]
    names = _used(user_names, users) | _used(followed_names, followed)
    return FollowFile(users, followed, names, rejected, table.notes)


def _from_source(table: Table, source: str) -> NDArray[np.bool_]:
    if table.headings != EXPORT_HEADINGS or "source" not in table.spare:
        return np.zeros(len(table.frame), dtype=bool)
    return table.spare["source"].str.strip_chars().eq_missing(source).to_numpy()


def _used(names: dict[int, str], ids: NDArray[np.int64]) -> dict[int, str]:
    """Leave out the names that only rejected rows had, such as a last row's 'Total'."""
    present = set(pl.Series(ids).unique()) if names else set()
    return {number: name for number, name in names.items() if number in present}
