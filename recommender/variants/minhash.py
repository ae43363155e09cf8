"""MinHash clusters, which stand in for tweets when members are compared (thesis §3.5.2)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recommender.arrays import MAX_TIME, Floats, Ids, Indices, grown, integers
from recommender.config import Config
from recommender.neighbors import Neighborhoods
from recommender.store import VoteStore
from recommender.variants.fading import Fading, votes_of
from recommender.vote_rows import Votes
from recommender.workers import Workers, kernel, subkernel

Words = NDArray[np.uint32]

# Members are hashed a few at a time, so that working memory does not grow with the community.
BATCH = 2048
# Earlier than any vote, so it always counts as expired.
UNHASHED = -MAX_TIME - 1


def clusters(tweets: ArrayLike, *, p: int, q: int, seed: int = 0) -> Ids:
    """The q clusters of a set of tweets. Two sets share each with the chance Jaccard^p."""
    tweets = integers("tweets", tweets)
    if not len(tweets):
        return np.zeros(0, np.int64)
    return _clusters(tweets, np.array([0, len(tweets)]), _seeds(p, q, seed), p)[0][0]


class MinHashNeighborhoods:
    """Keeps each member's clusters as votes in a store of their own, and compares members there.

    Only members who voted, or lost a vote to the threshold, are hashed again.
    """

    def __init__(
        self,
        store: VoteStore,
        config: Config,
        workers: Workers,
        compare: Callable[[VoteStore, Config, Workers], Neighborhoods],
    ) -> None:
        self._store, self._config, self._workers = store, config, workers
        self._fading = Fading.of(config)
        self._seeds = _seeds(config.minhash_p, config.minhash_q, config.seed)
        self._clusters = VoteStore(workers)
        self._clusters.members = store.members
        self._compared = compare(self._clusters, config, workers)
        start, end, _ = store.by_member
        # The time of each member's oldest hashed vote.
        self._oldest_votes = np.where(end > start, UNHASHED, MAX_TIME)
        store.watchers.append(self._note)

    def update(self, now: int) -> Indices:
        oldest = self._fading.oldest(now)
        stale = np.flatnonzero(self._oldest_votes < oldest)
        for first in range(0, len(stale), BATCH):
            self._rehash(stale[first : first + BATCH], oldest)
        # A forgotten member must leave no withdrawn clusters behind either.
        start, end, _ = self._store.by_member
        self._clusters.forget(self._store.members.ids[stale[start[stale] == end[stale]]])
        return self._compared.update(now)

    def top(self, members: Indices) -> tuple[Indices, Floats]:
        return self._compared.top(members)

    def _note(self, removed: Votes, added: Votes) -> None:
        self._oldest_votes = grown(self._oldest_votes, len(self._store.members), MAX_TIME)
        self._oldest_votes[removed.member] = self._oldest_votes[added.member] = UNHASHED

    def _rehash(self, members: Ids, oldest: int) -> None:
        config, ids = self._config, self._store.members.ids
        votes = votes_of(self._store, members)
        every_sign = config.signs != "++" or config.similarity == "pearson"
        votes = votes.where((votes.time >= oldest) & ((votes.value > 0) | every_sign))
        self._oldest_votes[members] = MAX_TIME
        np.minimum.at(self._oldest_votes, votes.member, votes.time)
        new, old = self._cluster_votes(votes), votes_of(self._clusters, members)
        # The later of two rows wins: old clusters are withdrawn unless they come again, and one
        # that recurs counts once, at its latest time.
        self._clusters.observe(
            ids[np.concatenate([old.member, new[0]])],
            np.concatenate([self._clusters.tweets.ids[old.tweet], new[1]]),
            np.concatenate([np.zeros_like(old.value), new[2]]),
            np.concatenate([old.time, new[3]]),
            overwrite=True,
        )

    def _cluster_votes(self, votes: Votes) -> tuple[np.ndarray, ...]:
        """Members, clusters, signs and times: q for each member, sign and interval.

        A cluster is as old as the newest of the p votes that made it.
        """
        p, q = self._config.minhash_p, self._config.minhash_q
        step = self._config.interval_seconds
        votes = votes.where(np.argsort(votes.value < 0, kind="stable"))
        signs = np.sign(votes.value)
        keys = np.stack([votes.member, signs, votes.time // step if step else signs])
        firsts = np.flatnonzero(np.diff(keys, prepend=-2).any(axis=0))
        bounds = np.append(firsts, len(signs))
        tweets = self._store.tweets.ids[votes.tweet]
        parts = self._workers.map(
            lambda part: _clusters(tweets, bounds[part.start : part.stop + 1], self._seeds, p),
            self._workers.split(len(firsts), least=64),
        )
        found, newest = (np.concatenate(arrays).ravel() for arrays in zip(*parts, strict=True))
        return votes.member[firsts].repeat(q), found, signs[firsts].repeat(q), votes.time[newest]


def _seeds(p: int, q: int, seed: int) -> Words:
    return np.random.default_rng(seed).integers(0, 2**32, p * q, np.uint32)


@subkernel
def _jenkins(seed: np.uint32, tweet: int) -> np.uint32:
    """Bob Jenkins's one-at-a-time hash of an id's eight bytes, starting from a seed."""
    word = np.uint32
    state = seed
    for shift in range(0, 64, 8):
        state = word(state + word(tweet >> shift & 255))
        state = word(state + (state << word(10)))
        state = word(state ^ (state >> word(6)))
    state = word(state + (state << word(3)))
    state = word(state ^ (state >> word(11)))
    return word(state + (state << word(15)))


@kernel
def _clusters(tweets: Ids, bounds: Ids, seeds: Words, p: int) -> tuple[Ids, Ids]:
    """For each run of tweets, its clusters, and the last place in `tweets` that went into each."""
    shape = (len(bounds) - 1, len(seeds) // p)
    found, newest = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    least, places = np.zeros(len(seeds), np.uint32), np.zeros(len(seeds), np.uint32)
    for run in range(shape[0]):
        least[:] = 2**32 - 1
        for place in range(bounds[run], bounds[run + 1]):
            tweet = tweets[place]
            for n in range(len(seeds)):
                value = _jenkins(seeds[n], tweet)
                places[n] = np.uint32(place) if value <= least[n] else places[n]
                least[n] = min(least[n], value)
        for cluster in range(shape[1]):
            # The p minima are joined into one id, which also says which of the q it is.
            joined = np.int64(cluster + 1)
            for n in range(cluster * p, (cluster + 1) * p):
                joined = (joined * 0x2545F4914F6CDD1D + np.int64(least[n])) & (2**63 - 1)
                newest[run, cluster] = max(newest[run, cluster], places[n])
            found[run, cluster] = joined
    return found, newest
