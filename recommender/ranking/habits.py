"""How much and how lately a member votes, and on how new and how popular tweets."""

import numpy as np

from recommender.arrays import Floats
from recommender.ranking.clocks import MINUTE
from recommender.ranking.columns import log
from recommender.ranking.reach import MOST_OWN_VOTES
from recommender.rows import Entries

MEMBER_COLUMNS = 22
_LATELY = 0.6 ** np.arange(MOST_OWN_VOTES, dtype=np.float32)
_OWN_FLOORS = np.array([1, 1, 30], np.float32)


def habits(all_votes: Entries, own: Floats, now: int) -> Floats:
    """own: as in `Covoters`"""
    votes = all_votes[::-1][: len(own)]
    if not len(votes):
        return np.zeros(MEMBER_COLUMNS, np.float32)
    ages, liked = np.maximum(now - votes["time"], 0), votes["value"] > 0
    session = np.count_nonzero(ages < ages[0] + 30 * MINUTE)
    own = own.copy()
    own[:, :3] = log(own[:, :3], _OWN_FLOORS)
    lately = _LATELY[: len(votes)] / _LATELY[: len(votes)].sum()
    mean = own.sum(axis=0) / len(votes)
    parts = (
        log(np.array([len(all_votes), session]), 1),
        log(ages.take([0, 1, 4, len(own)], mode="clip"), 10),
        [(np.count_nonzero(liked) + 1) / (len(votes) + 2), lately @ liked],
        mean,
        lately @ own,
        np.abs(own - mean)[:, :3].sum(axis=0) / len(votes),
        own[:, :3].min(axis=0),
    )
    return np.concatenate(parts, dtype=np.float32)
