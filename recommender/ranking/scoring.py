"""Scoring a member's candidates: by the learned model, or by the fixed formula."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.ranking import signals, taste
from recommender.ranking.circle import VIEWS
from recommender.ranking.clocks import FRESHNESS
from recommender.ranking.columns import log
from recommender.ranking.covoters import RARE
from recommender.ranking.model import Model
from recommender.ranking.network import Network
from recommender.ranking.opinions import chance, opinions
from recommender.ranking.outlook import FRESH_VIEWS, Outlook
from recommender.ranking.pool import Pool
from recommender.ranking.voters import voter_signals

# In the formula, what anybody's like and a followed member's are worth beside a neighbour's, which
# is worth their similarity. Past CROWD voters, everybody together gains no more say.
COMMUNITY_SHARE, FOLLOWED_SHARE, CROWD = 0.005, 0.1, 2_000


class Heed(NamedTuple):
    """How much each view of each voter in a circle counts.

    weights: (voters, ways, VIEWS); the first way picks the candidates
    scores:  for each of the circle's tweets, its views summed in that way
    """

    weights: Floats
    scores: Floats


class Scored(NamedTuple):
    pool: Pool
    scores: Floats
    chances: Floats


def heed(outlook: Outlook, attention: Network | None) -> Heed:
    if attention is None:
        weights = outlook.covoters.similarities[:, None] * FRESH_VIEWS
        return Heed(weights[:, None], outlook.circle.scores(weights))
    totals, (members, traits, *_) = outlook.circle.totals(), outlook.covoters
    logs = attention(voter_signals(outlook, totals))
    heeded = np.exp(np.maximum(logs - logs.max(initial=-np.inf), -25))
    # Each tweet's score is then its chance of being the member's next like.
    heeded /= np.vdot(heeded, totals[:, 0]) + 1e-20
    closeness = traits[:, RARE] ** 2 / (outlook.moment.sizes(members) + 5)
    weights = np.empty((len(members), 2, VIEWS), np.float32)
    weights[:, 0], weights[:, 1] = heeded, closeness[:, None] / (closeness.sum() + 1e-9)
    return Heed(weights, outlook.circle.scores(heeded))


def score(outlook: Outlook, tweets: Indices, weights: Floats, model: Model) -> Scored:
    """Scores are logarithms. `weights` must come from the model's attention."""
    pool = Pool(outlook, tweets, weights)
    shared = signals.table(signals.SHARED, pool) if model.learned else opinions(pool)
    scores = model.ranker(ranking_table(pool, shared))[:, 0] if model.ranker else _formula(pool)
    return Scored(pool, scores, chances(shared, model.predictor))


def ranking_table(pool: Pool, shared: Floats) -> Floats:
    return signals.table(signals.RANKING, pool, shared)


def prediction_table(outlook: Outlook, tweets: Indices) -> Floats:
    no_ways = np.zeros((len(outlook.covoters.members), 0, VIEWS), np.float32)
    return signals.table(signals.SHARED, Pool(outlook, tweets, no_ways))


def chances(shared: Floats, predictor: Network | None) -> Floats:
    """The predictor corrects the fixed blend, which is the table's first column."""
    return chance(shared[:, 0] + predictor(shared)[:, 0] if predictor else shared[:, 0])


def _formula(pool: Pool) -> Floats:
    share = COMMUNITY_SHARE / max(1, pool.outlook.moment.voters / CROWD)
    everybody = pool.tallies[:, : len(FRESHNESS)] @ FRESHNESS
    likes = pool.sums[:, 0].sum(axis=1) + share * everybody + FOLLOWED_SHARE * pool.followed[:, 1]
    return log(likes, 1e-30) + pool.taste[:, taste.WEIGHT].clip(0, 1.5)
