"""The simulator beside the thesis's own compare, and beside Surprise, on MovieLens 100K."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from surprise import Dataset, KNNBasic, Reader

from recommender import Config, Engine
from recommender.simulator import trial
from recommender.simulator.data import Votes
from recommender.simulator.loading import load
from recommender.simulator.models.knn import UserKnn
from recommender.simulator.options import SimulationError
from recommender.simulator.protocols import KFold
from recommender.simulator.report.parts import Table
from recommender.simulator.scoring import score
from recommender.simulator.thesis import pairwise

Outcome = TypeVar("Outcome")

THESIS_NEIGHBORS, SURPRISE_NEIGHBORS = 60, 40
THESIS_SECONDS = 6.91


def timed(work: Callable[[], Outcome]) -> tuple[Outcome, float, float]:
    began, cpu_began = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - began, time.process_time() - cpu_began


def compared(votes: Votes, similarity: str) -> Engine:
    config = Config(THESIS_NEIGHBORS, None, scoring="likes", similarity=similarity)
    engine = Engine(config)
    engine.observe(votes.members, votes.items, votes.values, votes.times)
    engine.compare(int(votes.times[-1]))
    return engine


def compare_table(votes: Votes) -> Table:
    sets = pairwise.like_sets(votes)
    everybody = range(len(sets))
    plain, *plain_time = timed(
        lambda: [pairwise.nearest(sets, member, THESIS_NEIGHBORS) for member in everybody]
    )
    rows = [row("pair by pair, plain Python, Jaccard", plain_time, plain_time)]
    for similarity in ("cosine", "jaccard"):
        compared(votes, similarity)
        engine, *taken = timed(partial(compared, votes, similarity))
        rows.append(row(f"engine, {similarity}, loading the votes too", taken, plain_time))
    for member, nearest in zip(everybody, plain, strict=True):
        expected = [similarity for similarity, _ in nearest]
        np.testing.assert_allclose(engine.neighbors(member)[1], expected, rtol=1e-5)
    rows.append(["as the thesis reports it, in 2014", f"{THESIS_SECONDS:.3f}", "-", "-"])
    title = f"One compare of {len(sets):,} members (the two Jaccard results agree)"
    return Table(title, ["Method", "Seconds", "CPU seconds", "Speed-up"], rows)


def row(name: str, taken: list[float], baseline: list[float]) -> list[str]:
    return [name, *(f"{seconds:.3f}" for seconds in taken), f"{baseline[0] / taken[0]:.1f}x"]


def surprise_rmse(folds: KFold) -> float:
    grades = folds.votes.grades
    data, errors = Dataset(Reader(rating_scale=(grades.min(), grades.max()))), []
    for fold in folds:
        past, future = (
            list(zip(v.members.tolist(), v.items.tolist(), v.grades.tolist(), v.times, strict=True))
            for v in (fold.past, fold.future)
        )
        model = KNNBasic(k=SURPRISE_NEIGHBORS, verbose=False).fit(data.construct_trainset(past))
        errors += [guess.est - guess.r_ui for guess in model.test(data.construct_testset(future))]
    return float(np.sqrt(np.mean(np.square(errors))))


def ratings_rmse(folds: KFold) -> float:
    """What Surprise does and no more: predict each held-out rating."""
    errors = []
    for fold in folds:
        model = UserKnn(SURPRISE_NEIGHBORS)
        model.fit(fold.past, fold.now)
        errors.append(model.rate(fold.future.members, fold.future.items) - fold.future.grades)
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def whole_run_rmse(folds: KFold) -> float:
    answers = trial.run(lambda: UserKnn(SURPRISE_NEIGHBORS), folds, top=10)
    return score(answers, 10, in_time_order=False)[0]["rating_rmse"]


def knn_table(votes: Votes, seed: int) -> Table:
    trial.warm_up(lambda: UserKnn(SURPRISE_NEIGHBORS), votes)
    folds, rows, baseline = KFold(votes, seed=seed), [], list[float]()
    for name, run in (
        ("Surprise KNNBasic: ratings", surprise_rmse),
        ("user-knn: ratings", ratings_rmse),
        ("user-knn: ratings, likes, lists and every metric", whole_run_rmse),
    ):
        rmse, *taken = timed(partial(run, folds))
        baseline = baseline or taken
        rows.append([*row(name, taken, baseline), f"{rmse:.3f}"])
    title = f"Five folds of user-kNN with {SURPRISE_NEIGHBORS} neighbours, the same for each"
    return Table(title, ["Method", "Seconds", "CPU seconds", "Speed-up", "RMSE"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    default = Path("../shared/data/ml-100k/raw/u.data")
    parser.add_argument("--file", type=Path, default=default, help="MovieLens 100K's u.data")
    arguments = parser.parse_args()
    try:
        votes = load(arguments.file)
    except SimulationError as error:
        parser.error(f"{error} (name MovieLens 100K's u.data with --file)")
    print(compare_table(votes), knn_table(votes, arguments.seed), sep="\n\n")
    print("Surprise weighs neighbours by mean squared difference, and user-knn by cosine.")


if __name__ == "__main__":
    main()
