"""Expand a request into its runs, and refuse one that cannot mean what was intended."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from recommender.simulator import trial
from recommender.simulator.data import Votes
from recommender.simulator.models.base import Model
from recommender.simulator.models.recipes import RECIPES, REQUIRED, Recipe
from recommender.simulator.options import EXPERIMENT, OPTIONS, SimulationError, flag
from recommender.simulator.protocols import Intervals, KFold, Replay, Schedule, interval_seconds

Choices = dict[str, list[Any]]
Settings = dict[str, Any]

MAX_RUNS = 2_000
MAX_NEIGHBOR_ENTRIES = 300_000_000
# What item-knn's refits may cost in a default run. MovieLens 100K has about 60.
MAX_LIKE_PAIRS_A_VOTE = 1_000
PROTOCOL_DEFAULTS: dict[str, Settings] = {
    "replay": {"slices": 500, "interval_days": None},
    "kfold": {"folds": 5},
    "interval": {"interval_days": None},
    "links": {"held_out": 0.2},
}
DECAY = ("half_life_days", "alpha", "threshold")


def combinations(defaults: Settings, choices: Choices) -> Iterator[Settings]:
    """Every way to set these options, each to one of its given values or else to its default."""
    values = (choices.get(name, [default]) for name, default in defaults.items())
    return (dict(zip(defaults, chosen, strict=True)) for chosen in product(*values))


def experiments(protocol: str, choices: Choices) -> Iterator[Settings]:
    return combinations({"like_from": None, "seed": 0} | PROTOCOL_DEFAULTS[protocol], choices)


def default_recipes(protocol: str, votes: Votes) -> list[Recipe]:
    likes = np.bincount(votes.members[votes.values > 0])
    suits = {
        "formula": False,
        "content": votes.catalog.has_content,
        "most-liked-lately": protocol != "kfold",
        "mf": votes.catalog.has_both,
        "item-knn": likes @ likes <= MAX_LIKE_PAIRS_A_VOTE * len(votes),
    }
    return [recipe for name, recipe in RECIPES.items() if suits.get(name, True)]


def check(protocol: str, recipes: list[Recipe], choices: Choices) -> None:
    """An option that changed nothing would pass for one that made no difference."""
    taken = {"top", "seed", "like_from", "threads", *PROTOCOL_DEFAULTS[protocol]}
    taken |= {name for recipe in recipes for name in recipe.defaults} - {"interval_seconds"}
    for name in choices:
        if protocol == "kfold" and name in DECAY:
            raise SimulationError(f"{flag(name)} does not apply: the kfold protocol has no decay")
        if name in taken:
            continue
        if name in EXPERIMENT or (protocol == "links" and name in OPTIONS):
            raise SimulationError(f"{flag(name)} does not apply to the {protocol} protocol")
        if name not in OPTIONS:
            raise SimulationError(f"no chosen model takes a setting called {name!r}")
        takers = ", ".join(each.name for each in RECIPES.values() if name in each.defaults)
        raise SimulationError(
            f"{flag(name)} applies to none of the chosen models, only to {takers}"
        )
    if "alpha" in choices and "half_life_days" in choices:
        raise SimulationError("--alpha and --half-life-days both set the decay: give one of them")
    for recipe in recipes:
        for name, default in recipe.defaults.items():
            if default is REQUIRED and name not in choices and name != "seed":
                raise SimulationError(f"the model {recipe.name} needs a value for {name}")
    if (runs := math.prod(map(len, choices.values()))) > MAX_RUNS:
        raise SimulationError(f"these lists make {runs:,} combinations; the limit is {MAX_RUNS:,}")


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    schedule: Schedule
    experiment: Settings
    settings: Settings

    def make(self) -> Model:
        settings = self.settings
        if self.recipe.built_in and "neighbors" in settings:
            settings = settings | {"neighbors": self.neighbors()}
        return self.recipe.make(settings)

    def neighbors(self) -> int:
        """No more than exist: a list takes memory for its whole length."""
        votes, asked = self.schedule.votes, self.settings["neighbors"]
        rows = votes.item_count if self.recipe.name == "item-knn" else votes.member_count
        neighbors = rows if asked == "all" else min(asked, rows)
        if neighbors * rows > MAX_NEIGHBOR_ENTRIES:
            raise SimulationError(
                f"{neighbors:,} neighbours for each of {rows:,} would not fit in memory: "
                f"the limit for this file is --neighbors {MAX_NEIGHBOR_ENTRIES // rows}"
            )
        return neighbors

    def warm_up(self) -> None:
        if self.recipe.built_in:
            trial.warm_up(self.make, self.schedule.votes)


def all_runs(
    protocol: str, recipes: list[Recipe], choices: Choices, votes_for: Callable[..., Votes]
) -> list[Run]:
    check(protocol, recipes, choices)
    runs = []
    for experiment in experiments(protocol, choices):
        schedule = _schedule(protocol, votes_for(like_from=experiment["like_from"]), experiment)
        for recipe in recipes:
            runs += runs_of(recipe, schedule, experiment, choices)
    return runs


def _schedule(protocol: str, votes: Votes, experiment: Settings) -> Schedule:
    if protocol == "replay":
        return Replay(votes, experiment["slices"])
    if protocol == "kfold":
        return KFold(votes, experiment["folds"], experiment["seed"])
    return Intervals(votes, interval_seconds(votes, experiment["interval_days"]))


def runs_of(
    recipe: Recipe, schedule: Schedule, experiment: Settings, choices: Choices
) -> list[Run]:
    votes, days = schedule.votes, experiment.get("interval_days")
    if any(choices.get("follow_weight", ())) and not len(votes.catalog.follows[0]):
        raise SimulationError("--follow-weight needs the follows: give them with --follows")
    implied: Settings = {"seed": experiment["seed"]}
    if recipe.built_in and isinstance(schedule, KFold):
        implied["half_life_days"] = "none"
    if isinstance(schedule, Intervals) or days or "alpha" in choices:
        implied["interval_seconds"] = interval_seconds(votes, days)
    choices = choices | {name: [value] for name, value in implied.items()}
    every = combinations(recipe.defaults, choices)
    return [Run(recipe, schedule, experiment, settings) for settings in every]
