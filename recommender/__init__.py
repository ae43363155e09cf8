"""TweetRate's engine: votes in, neighbourhoods and ranked tweets out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from recommender.config import Config
from recommender.results import LearnReport, Ranking, Reason, Suggestion

if TYPE_CHECKING:
    from recommender.engine import Engine

__all__ = ["Config", "Engine", "LearnReport", "Ranking", "Reason", "Suggestion"]


def __getattr__(name: str) -> Any:
    # Web processes import this package for its types, and must not pay for Numba.
    if name == "Engine":
        return import_module("recommender.engine").Engine
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
