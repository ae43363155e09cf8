"""From files to the votes of a simulation."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from recommender.arrays import Ids
from recommender.simulator import files
from recommender.simulator.data import Catalog, Votes
from recommender.simulator.metrics import Floats
from recommender.simulator.options import SimulationError

Table = TypeVar("Table", files.VoteFile, files.TextFile, files.FollowFile)

# The strength of a vote that lies a whole rating scale away from indifference.
FULL_STRENGTH = 20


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
