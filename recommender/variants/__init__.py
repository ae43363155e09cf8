"""The thesis's variants, as settings of the one engine."""

from recommender.config import Config
from recommender.graph import FollowGraph
from recommender.neighbors import ExactNeighborhoods, Neighborhoods
from recommender.store import VoteStore
from recommender.variants.connections import ConnectedNeighborhoods
from recommender.variants.minhash import MinHashNeighborhoods
from recommender.variants.recomputed import RecomputedNeighborhoods
from recommender.variants.scoring import ThesisScorer
from recommender.workers import Workers

__all__ = ["ThesisScorer", "neighborhoods"]

# Only plain cosine over likes is updated incrementally: a change to any of these rules that out.
RECOMPUTING = (
    "interval_seconds",
    "similarity",
    "signs",
    "significance",
    "inverse_user_frequency",
    "case_amplification",
    "graded",
)


def neighborhoods(
    store: VoteStore, config: Config, workers: Workers, graph: FollowGraph
) -> Neighborhoods:
    if config.similarity == "pearson" and config.signs not in ("++", "all"):
        raise ValueError(f"signs cannot be {config.signs!r}: pearson compares votes of every sign")
    by_taste = (
        MinHashNeighborhoods(store, config, workers, _compare)
        if config.minhash
        else _compare(store, config, workers)
    )
    return ConnectedNeighborhoods(by_taste, graph, config) if config.follow_weight else by_taste


def _compare(store: VoteStore, config: Config, workers: Workers) -> Neighborhoods:
    plain = Config()
    if all(getattr(config, name) == getattr(plain, name) for name in RECOMPUTING):
        return ExactNeighborhoods(store, config, workers)
    return RecomputedNeighborhoods(store, config, workers)
