"""What each network is taught from a replayed case, and by what loss."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from recommender.arrays import Floats, Ids
from recommender.ranking import scoring, signals
from recommender.ranking.circle import FIRST_SLOT, VIEWS
from recommender.ranking.network import Batch, Network
from recommender.ranking.opinions import chance
from recommender.ranking.pool import Pool
from recommender.ranking.reach import PREDICTION, Reach
from recommender.ranking.replay import Case
from recommender.ranking.sources import Wants, pools
from recommender.ranking.voters import voter_signals

# Rows of signals in half precision, then what the loss needs to know of each row.
Lesson = tuple[np.ndarray, ...]
Slope = Callable[..., Floats]
VOTES_A_CASE, VOTES_A_LESSON = 40, 60
FORGIVEN = 0.9


def attention_lesson(case: Case, reach: Reach, rng: np.random.Generator) -> Lesson | None:
    """Which voters had already cast which kinds of vote on the wanted tweets."""
    outlook = case.outlook(reach)
    circle = outlook.circle
    slots = FIRST_SLOT + np.flatnonzero(np.isin(circle.tweets, case.wanted))
    if not len(slots):
        return None
    votes = np.flatnonzero(np.isin(circle.slots, slots))
    hits = np.zeros((len(circle.ends), VIEWS), np.float32)
    np.add.at(hits, circle.ends.searchsorted(votes, "right"), circle.views[:, votes].T)
    # Keep a sample of the voters, and let each stand for those left out.
    odds, hit = 14 / np.arange(1, len(hits) + 1) ** 0.9, hits.sum(axis=1) > 0
    odds[hit] = np.maximum(odds[hit], 20 / hit.sum())
    kept = np.flatnonzero(rng.random(len(odds)) < odds)
    weights, totals = 1 / np.minimum(odds[kept, None], 1), circle.totals()
    table = voter_signals(outlook, totals)[kept]
    if not hit[kept].any():
        return None
    sums = (totals[kept, 0] * weights, hits[kept] * weights)
    return table.astype(np.float16), *(a.astype(np.float32) for a in sums)


def attention_slope(starts: Ids, sizes: Ids, totals: Floats, hits: Floats, logs: Floats) -> Floats:
    """The loss is -log of the share of all heed that falls on the wanted tweets."""
    heed = np.exp(logs.clip(-20, 20))
    given, earned = (_shares(heed * votes, starts, sizes) for votes in (totals, hits))
    return (given - earned) / len(starts)


def ranking_lesson(
    case: Case, reach: Reach, attention: Network, rng: np.random.Generator
) -> Lesson | None:
    """The wanted tweets of the member's first pool, among a sample of the others."""
    outlook = case.outlook(reach)
    heed = scoring.heed(outlook, attention)
    tweets = next(pools(outlook, heed.scores, Wants()), case.wanted[:0])
    hits = np.isin(tweets, case.wanted)
    if not hits.any():
        return None
    odds = np.where(hits, 1, np.clip(12 / np.arange(1, len(tweets) + 1), 0.12, 1))
    kept = rng.random(len(tweets)) < odds
    pool = Pool(outlook, tweets[kept], heed.weights)
    table = scoring.ranking_table(pool, signals.table(signals.SHARED, pool))
    # A member on a spree says more than one with a single like, but not in proportion.
    weight = (hits.sum() / len(case.wanted)) ** 0.5 * min(hits.sum(), 10) ** 0.25
    targets = hits[kept] * weight / hits.sum()
    return table.astype(np.float16), *(
        a.astype(np.float32)[:, None] for a in (1 / odds[kept], targets)
    )


def ranking_slope(starts: Ids, sizes: Ids, counts: Floats, targets: Floats, logs: Floats) -> Floats:
    """The loss is the cross-entropy of a softmax over each pool."""
    shares = _shares(np.exp(logs.clip(-30, 30)) * counts, starts, sizes)
    return (shares * np.add.reduceat(targets, starts).repeat(sizes, axis=0) - targets) / len(starts)


def prediction_lessons(cases: Iterable[Case], rng: np.random.Generator) -> Iterator[Lesson]:
    """Each holds votes of one member, from any of their cases."""
    for table, liked in votes_by_member(cases, rng):
        for rows in np.array_split(rng.permutation(len(liked)), len(liked) // VOTES_A_LESSON + 1):
            yield table[rows].astype(np.float16), table[rows, :1], liked[rows]


def votes_by_member(
    cases: Iterable[Case], rng: np.random.Generator
) -> list[tuple[Floats, np.ndarray]]:
    """For each member, the signals before some of their votes, and a column of which were likes."""
    votes = defaultdict(list)
    for case in cases:
        kept = rng.permutation(len(case.tweets))[:VOTES_A_CASE]
        table = scoring.prediction_table(case.outlook(PREDICTION), case.tweets[kept])
        votes[case.member].append((table, case.liked[kept, None]))
    return [
        (np.concatenate([table for table, _ in rows]), np.concatenate([liked for _, liked in rows]))
        for rows in votes.values()
    ]


def prediction_slope(starts: Ids, sizes: Ids, blend: Floats, liked: Floats, logs: Floats) -> Floats:
    """The loss is the log-loss, most of a member's being too high or low all round forgiven."""
    chances = chance(blend + logs)
    return forgiven(chances, liked, starts, sizes) / len(liked)


def forgiven(chances: Floats, liked: np.ndarray, starts: Ids, sizes: Ids) -> np.ndarray:
    """Errors, less most of what one shift of the odds for each member would mend.

    A list compares tweets for one member, so telling those apart matters more than knowing who is
    generous. What is not forgiven keeps the chances calibrated.
    """
    errors, give = chances - liked, chances * (1 - chances)
    shifts = np.add.reduceat(errors, starts) / (np.add.reduceat(give, starts) + 1)
    return errors - FORGIVEN * give * shifts.repeat(sizes, axis=0)


def batches(
    lessons: Iterable[Lesson | None], slope: Slope, size: int, rng: np.random.Generator
) -> list[Batch]:
    """Shuffle lessons into batches of `size`, letting go of each once it is copied."""
    waiting = [lesson for lesson in lessons if lesson is not None]
    waiting = [waiting[at] for at in rng.permutation(len(waiting))]
    made = []
    while group := waiting[-size:]:
        del waiting[-size:]
        sizes = np.array([len(lesson[0]) for lesson in group])
        table, *facts = map(np.concatenate, zip(*group, strict=True))
        made.append(Batch(table, partial(slope, sizes.cumsum() - sizes, sizes, *facts)))
    return made


def _shares(values: Floats, starts: Ids, sizes: Ids) -> Floats:
    """Each value over the sum of its lesson's."""
    sums = np.add.reduceat(values.ravel(), starts * values.shape[1]) + 1e-30
    return np.divide(values, sums.repeat(sizes)[:, None])
