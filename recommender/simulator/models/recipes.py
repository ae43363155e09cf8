"""The models by name, with the options that each takes. No model is imported until it is used."""

import inspect
import runpy
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from recommender.config import Config
from recommender.simulator.options import SimulationError


@dataclass(frozen=True)
class Recipe:
    """maker is a class, or where a built-in one lives; `fixed` holds its other arguments."""

    name: str
    maker: str | Callable[..., Any]
    summary: str
    defaults: dict[str, Any] = field(default_factory=dict)
    fixed: dict[str, Any] = field(default_factory=dict)

    @property
    def built_in(self) -> bool:
        return isinstance(self.maker, str)

    def make(self, settings: dict[str, Any]) -> Any:
        maker = self.maker
        if isinstance(maker, str):
            maker = resolve_name(f"recommender.simulator.models.{maker}")
        return maker(**settings, **self.fixed)


_SERVED = Config()
_ENGINE = {
    "neighbors": _SERVED.neighbors,
    "half_life_days": _SERVED.half_life_days,
    "threshold": _SERVED.threshold,
    "minhash": False,
    "minhash_p": None,
    "minhash_q": None,
    "follow_weight": _SERVED.follow_weight,
    "seed": 0,
    "threads": None,
}
_THESIS = _ENGINE | {
    "neighbors": 60,
    "score": "likes",
    "alpha": None,
    "interval_seconds": None,
    "similarity": "cosine",
    "signs": "++",
    "significance": 0,
    "inverse_user_frequency": False,
    "case_amplification": 1.0,
    "graded": False,
}
_FACTORS = {"factors": 32, "seed": 0}
_RECIPES = (
    Recipe(
        "tweetrate", "engine:EngineModel", "the engine as served", _ENGINE, {"score": "learned"}
    ),
    Recipe(
        "formula",
        "engine:EngineModel",
        "the engine before it learns",
        _ENGINE,
        {"score": "formula"},
    ),
    Recipe("thesis", "engine:EngineModel", "the thesis's method and its variants", _THESIS),
    Recipe("most-liked", "popular:MostLiked", "the most liked items ever"),
    Recipe(
        "most-liked-lately",
        "popular:MostLikedLately",
        "the same, with likes that fade",
        {"lately_hours": None},
    ),
    Recipe("user-knn", "knn:UserKnn", "nearest members", {"neighbors": 60}),
    Recipe("item-knn", "knn:ItemKnn", "nearest items", {"neighbors": 60, "threads": None}),
    Recipe(
        "mf",
        "factors:RatingFactors",
        "matrix factorisation for ratings",
        _FACTORS | {"factors": 10, "epochs": 20, "regularization": 12.0},
    ),
    Recipe(
        "bpr",
        "factors:PairwiseFactors",
        "pairwise matrix factorisation for ranking",
        _FACTORS | {"epochs": 100, "regularization": 0.01, "learning_rate": 0.01},
    ),
    Recipe(
        "als",
        "factors:ConfidenceFactors",
        "matrix factorisation for implicit feedback",
        _FACTORS | {"epochs": 15, "regularization": 50.0},
    ),
    Recipe("content", "content:Content", "TF-IDF on texts and authors (needs --items)"),
)
RECIPES = {recipe.name: recipe for recipe in _RECIPES}
REQUIRED = inspect.Parameter.empty


def recipe_for(model: str | Callable[..., Any]) -> Recipe:
    """From a built-in model's name, a class, `module:Class` or `file.py:Class`."""
    if isinstance(model, str) and model in RECIPES:
        return RECIPES[model]
    maker = _imported(model) if isinstance(model, str) else model
    if not callable(maker):
        raise SimulationError(f"{model!r} is not a class: each run has to make a model of its own")
    name = getattr(maker, "__name__", type(maker).__name__)
    for method in ("fit", "recommend") if inspect.isclass(maker) else ():
        if not hasattr(maker, method):
            raise SimulationError(f"the model {name} has no method {method}")
    defaults = {
        each.name: each.default
        for each in inspect.signature(maker).parameters.values()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
    return Recipe(name, maker, "your own", defaults)


def _imported(model: str) -> Any:
    place, _, name = model.rpartition(":")
    if not place:
        raise SimulationError(
            f"there is no model {model!r}: choose from {', '.join(RECIPES)}, "
            "or name your own as file.py:Class or module:Class"
        )
    try:
        return runpy.run_path(place)[name] if Path(place).suffix == ".py" else resolve_name(model)
    except KeyError as error:
        raise SimulationError(f"{place} defines no {error}") from error
    except (OSError, ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise SimulationError(f"cannot load the model {model}: {error}") from error
