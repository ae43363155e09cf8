"""From scored candidates to a list that a person enjoys, with a true reason for each tweet."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Indices
from recommender.ranking import scoring, taste
from recommender.ranking.model import Model
from recommender.ranking.moment import best
from recommender.ranking.outlook import Outlook
from recommender.ranking.pool import Pool
from recommender.ranking.sources import POOL, Wants, pools
from recommender.ranking.tallies import NEVER
from recommender.results import Ranking, Reason
from recommender.workers import vector_kernel

PROBABLE_DISLIKE = 0.2
# Whatever a model thinks, a score is divided by e to this power for each unit of distaste.
DISTASTE = 2.5
# The least sum of weights for which taste is given as the reason.
TO_TASTE = 0.5
AUTHOR_GAP = 2
LOOK_AHEAD = 40
# A list ends short when this many pools more than its length calls for have not filled it.
SPARE_POOLS = 3


class Batch(NamedTuple):
    """Candidates that may be shown, best first."""

    tweets: Indices
    scores: Floats
    reasons: np.ndarray


def ranking(outlook: Outlook, model: Model, k: int, wants: Wants) -> Ranking:
    """Pool after pool goes onto the list, so a shorter list is always the start of a longer."""
    parts = [Batch(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.uint8))]
    arranger, wanted = _Arranger(outlook), k
    batches = chain(_liked(outlook, model, k, wants), _brand_new(outlook, wants))
    while wanted and (batch := next(batches, None)):
        order = arranger.order(batch.tweets, wanted)
        # Scores stay with the places, so that they fall down the list.
        parts.append(Batch(batch.tweets[order], batch.scores[: len(order)], batch.reasons[order]))
        wanted -= len(order)
    tweets, scores, reasons = map(np.concatenate, zip(*parts, strict=True))
    terms, by_taste = [""] * len(tweets), np.flatnonzero(reasons == Reason.TASTE.value)
    if len(by_taste):
        for place, term in zip(
            by_taste, outlook.taste.favourite_terms(tweets[by_taste]), strict=True
        ):
            terms[place] = term
    shares = np.exp(np.minimum.accumulate(scores) - scores[:1])
    return Ranking(outlook.moment.tweet_ids[tweets], shares, reasons, terms)


def _liked(outlook: Outlook, model: Model, k: int, wants: Wants) -> Iterator[Batch]:
    if not len(outlook.votes):
        # Only members with a past have taught the ranker anything.
        model = Model(predictor=model.predictor)
    heed = scoring.heed(outlook, model.attention)
    for _, tweets in zip(
        range(k // POOL + SPARE_POOLS), pools(outlook, heed.scores, wants), strict=False
    ):
        pool, scores, chances = scoring.score(outlook, tweets, heed.weights, model)
        hints = pool.taste[:, taste.WEIGHT]
        scores += DISTASTE * np.minimum(hints, 0)
        # A member who dislikes nearly everything still gets the best of it.
        bar = min(PROBABLE_DISLIKE, _like_share(outlook) / 2)
        order = np.lexsort((outlook.moment.tweet_ids[tweets], -scores))
        order = order[((chances >= bar) & (hints > -taste.SURE))[order]]
        yield Batch(tweets[order], scores[order], _reasons(pool)[order])


def _brand_new(outlook: Outlook, wants: Wants) -> Iterator[Batch]:
    """Tweets that nobody has voted on, which only taste can speak for."""
    if wants.liked_since == NEVER and outlook.taste.has_favourites:
        tweets = outlook.scene.unvoted[~np.isin(outlook.scene.unvoted, wants.excluded)]
        hints = outlook.taste.read(tweets)[:, taste.WEIGHT]
        order = best(hints * (hints >= TO_TASTE), len(hints))
        yield Batch(
            tweets[order], np.log(hints[order]), np.full(len(order), Reason.TASTE, np.uint8)
        )


def _like_share(outlook: Outlook) -> float:
    values = outlook.votes["value"][-taste.TWEETS_USED :]
    return (np.count_nonzero(values > 0) + outlook.moment.like_share) / (len(values) + 1)


def _reasons(pool: Pool) -> np.ndarray:
    reasons = np.empty(len(pool.tweets), np.uint8)
    _explain(pool.votes, pool.outlook.covoters.similarities, pool.taste, pool.followed, reasons)
    return reasons


@vector_kernel
def _explain(
    votes: Floats, similarities: Floats, tastes: Floats, followed: Floats, reasons: np.ndarray
) -> None:
    for row in range(len(reasons)):
        neighbors, hint = np.float32(0), tastes[row, taste.WEIGHT]
        for voter in range(len(similarities)):
            neighbors += np.float32((votes[row, voter] > 0) & (similarities[voter] > 0))
        if followed[row, 0] > 0:
            reasons[row] = Reason.FOLLOWED.value
        elif (hint >= taste.SURE and neighbors < 3) or (hint >= TO_TASTE and not neighbors):
            reasons[row] = Reason.TASTE.value
        else:
            # Somebody likes every candidate, so COMMUNITY is always true.
            reasons[row] = Reason.NEIGHBORS.value if neighbors else Reason.COMMUNITY.value


class _Arranger:
    """Shows each link once, and puts others' tweets between an author's while there are any."""

    def __init__(self, outlook: Outlook) -> None:
        self._content = outlook.scene.content
        self._links: set[int] = set()
        self._authors: list[int] = []

    def order(self, tweets: Indices, count: int) -> Ids:
        """The places of up to `count` tweets, in the order of showing."""
        if not self._content.described[tweets].any():
            return np.arange(min(len(tweets), count))
        authors = self._content.authors[tweets].tolist()
        waiting = self._first_with_each_link(tweets)
        order: list[int] = []
        while waiting and len(order) < count:
            turn, recent = 0, self._authors[-AUTHOR_GAP:]
            if authors[waiting[0]] >= 0 and authors[waiting[0]] in recent:
                turn = _next_turn([authors[place] for place in waiting[:LOOK_AHEAD]], recent)
            order.append(waiting.pop(turn))
            self._authors.append(authors[order[-1]])
        return np.array(order, np.int64)

    def _first_with_each_link(self, tweets: Indices) -> list[int]:
        places = []
        for place, links in enumerate(self._content.links(tweets)):
            if self._links.isdisjoint(links):
                self._links.update(links)
                places.append(place)
        return places


def _next_turn(authors: list[int], recent: list[int]) -> int:
    """The first of the authors who has been away for longest."""
    for gap in range(len(recent)):
        for turn, author in enumerate(authors):
            if author < 0 or author not in recent[gap:]:
                return turn
    return 0
