"""The thesis's similarities, each a sum of terms over likes and dislikes.

With P the sum of two members' weights multiplied over what they share, and Q the sum of one's
squared weights, a term is P / √(Q·Q′) for cosine, and P / (Q + Q′ − P) for Jaccard. The second is
Tanimoto's form, which is Jaccard's index while every weight is 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ids, Indices
from recommender.config import Config
from recommender.rows import unsigned
from recommender.vote_rows import Votes
from recommender.workers import Workers, kernel, subkernel

Doubles = NDArray[np.float64]

# The factors of the terms ++, +-, -+ and --, where + is a member's likes and - their dislikes.
TERMS = {
    "++": (1, 0, 0, 0),
    "--": (0, 0, 0, 1),
    "++ --": (1, 0, 0, 1),
    "++ +- -+": (1, -1, -1, 0),
    "all": (1, -1, -1, 1),
}
# Terms that cancel leave a rounding error, which is no similarity.
CANCELLED = 1e-9
TINY = float(np.finfo(np.float32).tiny)
LOW_BITS = 2**32 - 1


class Sparse(NamedTuple):
    start: Ids
    columns: Indices
    weights: Doubles


class Recipe(NamedTuple):
    terms: Doubles
    jaccard: bool
    significance: float
    amplification: float


def nearest(
    votes: Votes, weights: Doubles, ids: Ids, members: Indices, config: Config, workers: Workers
) -> tuple[Indices, Floats]:
    """The most similar others of each of `members`, as Neighborhoods.top gives them.

    votes:   the live ones
    weights: how far each has faded
    ids:     every member's id, to break ties
    """
    weights, dislikes = _strengths(votes, weights, len(ids), config)
    terms = np.array(TERMS[config.signs], np.float64)
    # Significance counts all that two members voted on, even votes that no term compares.
    used = np.logical_or(terms[:2], terms[2:])[dislikes] | bool(config.significance)
    # A member has two places, one for likes and one for dislikes.
    places, tweets, weights = (2 * votes.member + dislikes)[used], votes.tweet[used], weights[used]
    shape = (2 * len(ids), int(tweets.max(initial=0)) + 1)
    matrix = csr_array((weights, (places, tweets)), shape)
    by_member, by_tweet = _sparse(matrix), _sparse(matrix.T.tocsr())
    squares = np.bincount(places, weights**2, 2 * len(ids)).astype(np.float64)
    recipe = Recipe(
        terms,
        config.similarity == "jaccard",
        float(config.significance),
        float(config.case_amplification),
    )
    # A key holds a similarity's bits above a member's rank, so one comparison also breaks ties.
    by_rank = np.argsort(ids)[::-1]
    ranks = np.argsort(by_rank)
    keys = np.zeros((len(members), max(min(config.neighbors, len(ids) - 1), 1)), np.int64)
    workers.map(
        lambda part: _search(
            by_member, by_tweet, squares, recipe, ranks, members[part], keys[part]
        ),
        workers.split(len(members), least=100),
    )
    keys = np.sort(keys, axis=1)[:, ::-1]
    others = np.where(keys > 0, by_rank[keys & LOW_BITS], -1)
    return others.astype(np.int32), (keys >> 32).astype(np.int32).view(np.float32)


def _strengths(
    votes: Votes, weights: Doubles, members: int, config: Config
) -> tuple[Doubles, Indices]:
    """What each vote puts into P and Q, and 1 if it does so as a dislike."""
    values = votes.value.astype(np.float64)
    counts = np.bincount(votes.member, minlength=members)
    if config.inverse_user_frequency:
        weights = weights * np.log(np.count_nonzero(counts) / np.bincount(votes.tweet)[votes.tweet])
    if config.similarity == "pearson":
        means = np.bincount(votes.member, values)[votes.member] / counts[votes.member]
        return weights * (values - means), np.zeros(len(values), np.int32)
    return weights * np.abs(values), (values < 0).astype(np.int32)


def _sparse(matrix: csr_array) -> Sparse:
    return Sparse(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


@kernel
def _search(
    by_member: Sparse,
    by_tweet: Sparse,
    squares: Doubles,
    recipe: Recipe,
    ranks: Ids,
    members: Indices,
    keys: Ids,
) -> None:
    """Walk from each member's tweets to their voters, so that strangers cost nothing."""
    count = len(ranks)
    products = np.zeros((2, 2 * count))
    shared = np.zeros(count, np.int32)
    met = np.zeros(count + 1, np.int32)
    for row in range(len(members)):
        member, found = members[row], 0
        for side in range(2):
            sums, place = products[side], 2 * member + side
            for own in range(by_member.start[place], by_member.start[place + 1]):
                tweet, weight = by_member.columns[own], by_member.weights[own]
                for vote in range(by_tweet.start[tweet], by_tweet.start[tweet + 1]):
                    theirs = by_tweet.columns[unsigned(vote)]
                    sums[unsigned(theirs)] += weight * by_tweet.weights[unsigned(vote)]
                    met[unsigned(found)] = other = theirs >> 1
                    found += shared[unsigned(other)] == 0
                    shared[unsigned(other)] += 1
        heap = keys[row]
        for other in met[:found]:
            similarity = _similarity(products, squares, member, other, shared[other], recipe)
            shared[other] = 0
            if similarity >= TINY and other != member:
                bits = np.int64(np.float32(similarity).view(np.int32))
                _offer(heap, bits << 32 | ranks[other])


@subkernel
def _similarity(
    products: Doubles, squares: Doubles, member: int, other: int, shared: int, recipe: Recipe
) -> float:
    """Also clears the pair's products for the next member."""
    total = size = 0.0
    for term in range(4):
        side, theirs = term >> 1, 2 * other + (term & 1)
        product, products[side, theirs] = products[side, theirs], 0
        if product and recipe.terms[term]:
            mine, their = squares[2 * member + side], squares[theirs]
            scale = mine + their - product if recipe.jaccard else np.sqrt(mine) * np.sqrt(their)
            if scale > 0:
                total += recipe.terms[term] * product / scale
                size += abs(product) / scale
    if total <= CANCELLED * size:
        return 0.0
    if shared < recipe.significance:
        total *= shared / recipe.significance
    return total if recipe.amplification == 1 else min(total**recipe.amplification, 1e30)


@subkernel
def _offer(heap: Ids, key: int) -> None:
    """Keep the largest keys, the smallest of them first."""
    if key < heap[0]:
        return
    parent, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key
