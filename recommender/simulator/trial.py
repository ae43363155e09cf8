"""Take one model through the rounds of a protocol, and keep what it answered."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from recommender.arrays import Ids
from recommender.simulator.data import Votes
from recommender.simulator.meter import Cost, Meter, held_mb, phase
from recommender.simulator.metrics import Flags, Floats
from recommender.simulator.models.base import Model
from recommender.simulator.options import SimulationError
from recommender.simulator.protocols import Round, Schedule

# Weighing a model walks all that it holds, which is too slow for each slice of a replay.
MOST_WEIGHINGS = 16
WARM_UP_VOTES = 300


@dataclass(frozen=True)
class Answers:
    """What a model said in one round.

    members: (n,), who was asked; lists, hits: (n, top); relevant: (n,), their likes to find
    chances, ratings: one for each vote of `future`, or None if the model was not asked
    """

    number: int
    members: Ids
    lists: Ids
    hits: Flags
    relevant: Ids
    future: Votes
    chances: Floats | None
    ratings: Floats | None
    costs: dict[str, Cost]
    model_mb: float | None


def run(
    make: Callable[[], Model],
    schedule: Schedule,
    top: int,
    *,
    predicting: bool = True,
    bar: tqdm | None = None,
) -> list[Answers]:
    answers: list[Answers] = []
    last, stride = len(schedule) - 1, -(-len(schedule) // MOST_WEIGHINGS)
    with Meter(None if bar is None else bar.set_postfix_str).running() as meter:
        for at, test in enumerate(schedule):
            if not (at and schedule.in_time_order):
                model = make()
            weighing = (last - at) % stride == 0
            answers.append(_ask(model, test, top, meter, predicting, weighing))
            if bar is not None:
                bar.update()
    return answers


def warm_up(make: Callable[[], Model], votes: Votes) -> None:
    """Load a model's libraries and compiled code now, so that its phases are not charged."""
    few = votes[:WARM_UP_VOTES]
    test = Round(0, few[:-1], few[-1:], few.likes(), int(few.times[-1]))
    _ask(make(), test, 1, Meter(), predicting=True, weighing=False)


def _ask(
    model: Model, test: Round, top: int, meter: Meter, predicting: bool, weighing: bool
) -> Answers:
    catalog, future = test.past.catalog, test.future
    members, relevant = np.unique(test.wanted.members, return_counts=True)
    with phase("fit"):
        model.fit(test.past, test.now)
    with phase("recommend"):
        given = model.recommend(members.copy(), top) if len(members) else []
    lists = _checked_lists(type(model).__name__, given, members, top, test.past)
    chances = _guesses(model, "predict", future) if predicting and catalog.has_both else None
    if chances is not None and np.any((chances < 0) | (chances > 1)):
        raise SimulationError(f"{type(model).__name__}.predict gave a chance outside 0 to 1")
    ratings = _guesses(model, "rate", future) if predicting and catalog.graded else None
    hits = test.wanted.holds(members, lists)
    size = held_mb(model, beside=(Votes, type(catalog))) if weighing else None
    return Answers(
        test.number, members, lists, hits, relevant, future, chances, ratings, meter.take(), size
    )


def _guesses(model: Model, method: str, future: Votes) -> Floats | None:
    if not hasattr(model, method):
        return None
    with phase(method):
        given = getattr(model, method)(future.members.copy(), future.items.copy())
    guesses = np.array(given, dtype=np.float64)
    if guesses.shape != (len(future),) or np.isinf(guesses).any():
        raise SimulationError(f"{type(model).__name__}.{method} must give one number a pair")
    return guesses


def _checked_lists(name: str, given: Ids | list, members: Ids, top: int, past: Votes) -> Ids:
    """A faulty list would otherwise pass for a good or a bad model."""
    if not hasattr(given, "__len__") or len(given) != len(members):
        raise SimulationError(f"{name}.recommend must give one list for each member")
    lists = np.full((len(members), top), -1, dtype=np.int64)
    for row, items in zip(lists, map(np.asarray, given), strict=True):
        if items.ndim != 1 or len(items) > top or (len(items) and items.dtype.kind not in "iu"):
            raise SimulationError(f"{name}.recommend must give lists of at most {top} item numbers")
        row[: len(items)] = items
    if np.any((lists < -1) | (lists >= past.item_count)):
        raise SimulationError(f"{name}.recommend listed an item that does not exist")
    ordered = np.sort(lists, axis=1)
    if np.any((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)):
        raise SimulationError(f"{name}.recommend listed an item twice")
    if past.holds(members, lists).any():
        raise SimulationError(f"{name}.recommend listed an item that its member had voted on")
    return lists
