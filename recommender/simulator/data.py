"""The votes of a simulation, with members and items numbered from 0."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from recommender.simulator import files
from recommender.simulator.metrics import Flags, Floats, Ids
from recommender.simulator.options import SimulationError

Table = TypeVar("Table", files.VoteFile, files.TextFile, files.FollowFile)

COLUMNS = ("members", "items", "values", "grades", "strengths", "times", "taste_only")
# The strength of a vote that lies a whole rating scale away from indifference.
FULL_STRENGTH = 20


@dataclass(frozen=True)
class Catalog:
    """What a file says beside its votes.

    member_ids, item_ids: the file's id for each number
    texts, authors:       by item; "" and -1 where unknown
    follows:              (followers, followed); accounts that never vote come after the members
    """

    member_ids: Ids
    item_ids: Ids
    texts: list[str]
    authors: Ids
    follows: tuple[Ids, Ids]
    has_content: bool
    # Likes and dislikes both occur, so there is something to predict.
    has_both: bool
    graded: bool
    timed: bool
    first_time: int
    name: str
    rule: str
    notes: list[str]


@dataclass(frozen=True)
class Votes:
    """One vote for each member and item, in time order. Index it as you would an array.

    values: 1 or -1; grades: the file's ratings; times: Unix seconds
    strengths: the values, from 1 to 20 times larger the further a rating is from indifference
    taste_only: the likes from an X archive, which the engine passes on to nobody else
    """

    members: Ids
    items: Ids
    values: Ids
    grades: Floats
    strengths: Ids
    times: Ids
    taste_only: Flags
    catalog: Catalog

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, rows: slice | NDArray) -> "Votes":
        return replace(self, **{name: getattr(self, name)[rows] for name in COLUMNS})

    @staticmethod
    def join(parts: "list[Votes]") -> "Votes":
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in COLUMNS
        }
        return replace(parts[0], **columns)

    @property
    def member_count(self) -> int:
        return len(self.catalog.member_ids)

    @property
    def item_count(self) -> int:
        return len(self.catalog.item_ids)

    @property
    def span_seconds(self) -> int:
        return int(self.times[-1] - self.times[0])

    def likes(self) -> "Votes":
        return self[np.flatnonzero(self.values > 0)]

    def voters(self) -> Flags:
        return np.bincount(self.members, minlength=self.member_count) > 0

    def voted_items(self) -> Flags:
        return np.bincount(self.items, minlength=self.item_count) > 0

    def matrix(self, entries: NDArray | None = None, *, members: Ids | None = None) -> csr_matrix:
        """The values, or other entries, by member and item: all, or these distinct members."""
        entries = self.values if entries is None else entries
        rows, items, height = self.members, self.items, self.member_count
        if members is not None:
            row_of = np.full(height, -1)
            row_of[members] = np.arange(len(members))
            chosen = np.flatnonzero(row_of[rows] >= 0)
            rows, items, entries = row_of[rows[chosen]], items[chosen], entries[chosen]
            height = len(members)
        return csr_matrix((entries, (rows, items)), (height, self.item_count), dtype=np.float32)

    def holds(self, members: Ids, lists: Ids) -> Flags:
        """Whether there is a vote by each of these distinct members on each item of their list."""
        rows, places = np.nonzero(lists >= 0)
        held = np.zeros(lists.shape, dtype=bool)
        if len(rows):
            held[rows, places] = self.matrix(members=members)[rows, lists[rows, places]].A1 != 0
        return held

    def about(self) -> dict[str, Any]:
        return {
            "file": self.catalog.name,
            "votes": len(self),
            "members": int(self.voters().sum()),
            "items": int(self.voted_items().sum()),
            "like_share": float(np.mean(self.values > 0)),
            "rule": self.catalog.rule,
            "notes": list(self.catalog.notes),
        }


def read(reader: Callable[..., Table], path: str | Path, notes: list[str], **how: Any) -> Table:
    """Read a file, naming it in any complaint and noting the rows that were left out."""
    try:
        table = reader(path, **how)
    except files.FileError as error:
        raise SimulationError(f"{path}: {error}") from error
    if table.rejected:
        line, cause = table.rejected[0]
        notes.append(
            f"Rows of {Path(path).name} left out: {len(table.rejected):,}. "
            f"The first is line {line}: {cause}"
        )
    return table


def load(
    path: str | Path,
    *,
    items: str | Path | None = None,
    follows: str | Path | None = None,
    like_from: float | None = None,
    day_first: bool | None = None,
    encoding: str = files.UTF8,
) -> Votes:
    """Read a ratings file, and optionally the items' texts and who follows whom."""
    notes: list[str] = []
    how = {"like_from": like_from, "day_first": day_first, "encoding": encoding}
    file = read(files.read_votes, path, notes, **how)
    rows = _standing_rows(file)
    if len(rows) < 2:
        raise SimulationError(f"{path}: a simulation needs at least two votes")
    if protected := np.count_nonzero(file.protected):
        notes.append(f"Votes on protected tweets, left out as on the server: {protected:,}.")
    if superseded := len(file) - len(rows) - protected:
        notes.append(f"Votes later changed or withdrawn, and left out: {superseded:,}.")
    member_ids, members = np.unique(file.users[rows], return_inverse=True)
    item_ids, voted = np.unique(file.items[rows], return_inverse=True)
    values, grades, times = file.values[rows], file.grades[rows], file.times[rows]
    texts, authors = [""] * len(item_ids), np.full(len(item_ids), -1)
    if items is not None:
        _describe(read(files.read_texts, items, notes, encoding=encoding), item_ids, texts, authors)
    followers = followed = np.empty(0, dtype=np.int64)
    if follows is not None:
        graph = read(files.read_follows, follows, notes, encoding=encoding)
        followers, followed = graph.users, graph.followed
    authors, followers, followed = _number_accounts(member_ids, authors, followers, followed)
    catalog = Catalog(
        member_ids,
        item_ids,
        texts,
        authors,
        (followers, followed),
        has_content=items is not None,
        has_both=bool(values.min() < values.max()),
        graded=len(np.unique(grades)) > 2,
        timed=file.timed,
        first_time=int(times[0]),
        name=Path(path).name,
        rule=file.rule,
        notes=file.notes + notes,
    )
    strengths = values * _strengths(members, grades, like_from) if catalog.graded else values
    return Votes(members, voted, values, grades, strengths, times, file.archived[rows], catalog)


def _standing_rows(file: files.VoteFile) -> Ids:
    """The last row of each member and item: an earlier one would give a test's answer away."""
    order = np.lexsort((file.items, file.users))
    last = np.ones(len(order), dtype=bool)
    last[:-1] = (np.diff(file.users[order]) != 0) | (np.diff(file.items[order]) != 0)
    return np.sort(order[last & (file.values[order] != 0) & ~file.protected[order]])


def _describe(file: files.TextFile, item_ids: Ids, texts: list[str], authors: Ids) -> None:
    rows = np.flatnonzero(np.isin(file.items, item_ids))
    if not len(rows):
        raise SimulationError("no id in the file of items is an item of the file of votes")
    for row, item in zip(rows, np.searchsorted(item_ids, file.items[rows]), strict=True):
        texts[item] = file.texts[row] or texts[item]
        if file.authors[row] >= 0:
            authors[item] = file.authors[row]


def _number_accounts(member_ids: Ids, *columns: Ids) -> list[Ids]:
    others = np.setdiff1d(np.concatenate(columns), np.append(member_ids, -1))
    ids = np.concatenate([member_ids, others])
    order = np.argsort(ids)
    return [
        np.where(column < 0, -1, order[np.searchsorted(ids, column, sorter=order)])
        for column in columns
    ]


def _strengths(members: Ids, grades: Floats, like_from: float | None) -> Ids:
    levels = np.unique(grades)
    if like_from is None:
        indifference = (np.bincount(members, grades) / np.bincount(members))[members]
    else:
        indifference = like_from - np.diff(levels).min() / 2
    distances = np.abs(grades - indifference) / (levels[-1] - levels[0])
    return np.clip(np.rint(distances * FULL_STRENGTH), 1, FULL_STRENGTH).astype(np.int64)
