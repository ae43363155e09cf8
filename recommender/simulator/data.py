"""The votes of a simulation, with members and items numbered from 0."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from recommender.arrays import Ids
from recommender.simulator.metrics import Flags, Floats

COLUMNS = ("members", "items", "values", "grades", "strengths", "times", "taste_only")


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
