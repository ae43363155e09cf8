"""How much and how lately a member votes, and on how new and how popular tweets."""

import numpy as np

from recommender.arrays import Floats
from recommender.ranking.clocks import MINUTE
from recommender.rows import Entries
from recommender.workers import lean_kernel

# AGES holds those of the member's last, second, fifth and earliest vote that counts. The last four
# sum up the columns of `Covoters.own`: all of them, or the three that are counts and ages.
VOTES, SESSION, AGES, LIKE_SHARE, LATE_LIKE_SHARE = 0, 1, 2, 6, 7
MEANS, LATE_MEANS, SPREADS, LEASTS, COLUMNS = 8, 12, 16, 19, 22
_FLOORS = (1.0, 1.0, 30.0)
_LATE = 0.6


def habits(votes: Entries, own: Floats, now: int) -> Floats:
    """own: as in `Covoters`"""
    found = np.zeros(COLUMNS, np.float32)
    if len(own):
        _of_votes(votes, len(own), now, found)
        _of_tweets(own.copy(), found)
    return found


@lean_kernel
def _of_votes(votes: Entries, count: int, now: int, found: Floats) -> None:
    session_began = min(votes[-1].time, now) - 30 * MINUTE
    session, likes, weight = 0, 0, (1 - _LATE) / (1 - _LATE**count)
    for back in range(count):
        vote = votes[-1 - back]
        session += vote.time > session_began
        likes += vote.value > 0
        found[LATE_LIKE_SHARE] += weight * (vote.value > 0)
        weight *= _LATE
    found[VOTES], found[SESSION] = np.log(len(votes) + 1), np.log(session + 1)
    found[LIKE_SHARE] = (likes + 1) / (count + 2)
    for at, back in enumerate((0, 1, 4, count)):
        found[AGES + at] = np.log(max(now - votes[-1 - min(back, count - 1)].time, 0) + 10)


@lean_kernel
def _of_tweets(own: Floats, found: Floats) -> None:
    count = len(own)
    for at in range(own.shape[1]):
        weight = (1 - _LATE) / (1 - _LATE**count)
        for back in range(count):
            if at < len(_FLOORS):
                own[back, at] = np.log(np.float32(own[back, at] + _FLOORS[at]))
            found[MEANS + at] += own[back, at] / count
            found[LATE_MEANS + at] += weight * own[back, at]
            weight *= _LATE
    for at in range(len(_FLOORS)):
        found[LEASTS + at] = own[0, at]
        for back in range(count):
            found[SPREADS + at] += abs(own[back, at] - found[MEANS + at]) / count
            found[LEASTS + at] = min(found[LEASTS + at], own[back, at])
