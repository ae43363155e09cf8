"""The thesis's eq. 3.10 in plain NumPy, and a twin that feeds it and an engine the same votes."""

import numpy as np

from recommender import Config, Engine

DAY = 86_400
START = 1_790_000_000
TOLERANCE = 2e-5


def columns(votes):
    return np.array(votes, np.int64).reshape(-1, 4).T


class Reference:
    def __init__(self, config):
        self.config = config
        self.latest = {}

    def observe(self, votes, overwrite=False):
        for member, tweet, value, time in votes:
            if overwrite or time >= self.latest.get((member, tweet), (0, time))[1]:
                self.latest[member, tweet] = (value, time)

    def forget(self, members):
        self.latest = {pair: vote for pair, vote in self.latest.items() if pair[0] not in members}

    def standing(self):
        return [(*pair, value, time) for pair, (value, time) in self.latest.items() if value]

    def similarities(self, members, now):
        """S(i, j) = P(i, j) / sqrt(Q(i) Q(j)) on the live weights, with a zero diagonal."""
        voters, tweets, values, times = columns(self.standing())
        half_life = (self.config.half_life_days or np.inf) * DAY
        weights = (values > 0) * 2.0 ** (-(now - times) / half_life)
        weights[weights <= max(self.config.threshold, 2.0**-32)] = 0
        matrix = np.zeros((len(members), len(tweets)))
        matrix[np.searchsorted(members, voters), np.unique(tweets, return_inverse=True)[1]] = (
            weights
        )
        matrix = matrix[:, matrix.any(axis=0)]
        products = matrix @ matrix.T
        norms = np.sqrt(np.outer(products.diagonal(), products.diagonal()))
        np.fill_diagonal(products, 0)
        return np.divide(products, norms, out=products, where=norms > 0)


class Twin:
    """An engine that is checked against the reference at every `compare`."""

    def __init__(self, **settings):
        self.config = Config(**settings)
        self.engine, self.reference = Engine(self.config), Reference(self.config)
        self.lists = {}

    def observe(self, votes, overwrite=False):
        self.engine.observe(*columns(votes), overwrite=overwrite)
        self.reference.observe(votes, overwrite)
        self.lists = {vote[0]: ([], []) for vote in votes} | self.lists

    def forget(self, members):
        self.engine.forget(np.array(members, np.int64))
        self.reference.forget(members)

    def compare(self, now):
        changed = self.engine.compare(now).tolist()
        members = np.array(sorted(self.lists), np.int64)
        index, count = self.config.share
        assert all(member % count == index for member in changed)
        for member, row in zip(
            members.tolist(), self.reference.similarities(members, now), strict=True
        ):
            ids, similarities = self.engine.neighbors(member)
            self.check(ids, similarities, members, row * (member % count == index))
            fresh = (ids.tolist(), similarities.tolist())
            assert member in changed or is_same_list(fresh, self.lists[member])
            self.lists[member] = fresh
        return changed

    def check(self, ids, similarities, members, row):
        best = np.sort(row[row > 0])[::-1][: self.config.neighbors]
        assert len(set(ids.tolist())) == len(ids) == len(best)
        assert (abs(similarities - best) <= TOLERANCE * best).all()
        assert (abs(row[np.searchsorted(members, ids)] - best) <= TOLERANCE * best).all()
        order = list(zip(-similarities, ids, strict=True))
        assert order == sorted(order)


def is_same_list(one, another):
    """Equal but for rounding, which may also swap neighbours who are equally similar."""
    return len(one[0]) == len(another[0]) and np.allclose(one[1], another[1], TOLERANCE, 0)
