"""Fitting a new model to the replayed past, and judging it on the latest votes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from recommender.ranking import lessons, listing, scoring
from recommender.ranking.circle import VIEWS
from recommender.ranking.model import Model
from recommender.ranking.network import Batch, Network, Schedule, trained, untrained
from recommender.ranking.reach import affordable
from recommender.ranking.replay import Case, Replay
from recommender.ranking.sources import Wants
from recommender.results import LearnReport

LEAST_VOTES = 2_000
LEAST_BATCHES, LEAST_STEPS = 8, 400
LEAST_TRIALS = 40
HELD_OUT = 0.12
TOP = 10
FORMULA, IN_USE, NEW = range(3)
DISCOUNTS = 1 / np.log2(np.arange(2, TOP + 2))


class Course(NamedTuple):
    """How many cases a network is shown at most, how many at a time, and how it is trained."""

    cases: int
    batch: int
    schedule: Schedule


ATTENTION = Course(5_000, 32, Schedule(hidden=(32,), epochs=8, rate=0.01, prior=15))
RANKER = Course(16_000, 32, Schedule(hidden=(64, 32), epochs=8, rate=0.004, prior=280))
PREDICTOR = Course(3_000, 8, Schedule(hidden=(32,), epochs=8, rate=0.005, prior=260))
TRIALS = 1_000
CASES_A_VOTE = 0.4


class Learner:
    """Trains on the earlier votes, judges on the held-out rest, then lets a winner learn those."""

    def __init__(self, replay: Replay, current: Model, seed: int) -> None:
        self._replay, self._current = replay, current
        # Each its own, so that a change to one network leaves the others as they were.
        courses = (ATTENTION, RANKER, PREDICTOR)
        self._rngs = dict(zip(courses, np.random.default_rng(seed).spawn(3), strict=True))
        self._reach = affordable(replay.total)
        held_out = int(replay.size * HELD_OUT)
        if current.until is not None and replay.size and current.until <= replay.votes.time[-1]:
            # The model in use must not be judged on votes that it was trained on.
            unseen = replay.size - np.searchsorted(replay.votes.time, current.until, "right")
            held_out = min(held_out, int(unseen) // 2)
        self._earlier = replay.first, replay.size - held_out
        self._latest = replay.size - held_out, replay.size

    def learn(self) -> tuple[Model, LearnReport]:
        """The model to use from now on, and how the choice was made."""
        size, current = self._replay.size, self._current
        if size < LEAST_VOTES or size - self._latest[0] < LEAST_TRIALS:
            return current, LearnReport(False, None, None, None, size)
        voters = self._attention_batches(self._earlier, ATTENTION.cases)
        attention = self._fit(voters, VIEWS, ATTENTION)
        del voters
        lists = self._ranking_batches(self._earlier, RANKER.cases, attention)
        votes = self._prediction_batches(self._earlier, PREDICTOR.cases)
        ranker, predictor = self._fit(lists, 1, RANKER), self._fit(votes, 1, PREDICTOR)
        fitted = Model(attention, ranker, reach=self._reach) if ranker else Model()
        rivals = [Model(), current, replace(fitted, predictor=predictor)]
        marks = np.array([self._judge_lists(rivals), self._judge_chances(rivals)])
        judged = marks.any(axis=1)
        if not judged.any():
            return current, LearnReport(False, None, None, None, size)

        # Ties go to the earlier rival, so a new part has to be better than both.
        lister, teller = np.where(judged, marks.argmax(axis=1), IN_USE).tolist()
        formula, in_use, new = marks[judged].mean(axis=0).tolist()
        report = LearnReport(False, new, in_use if current.learned else None, formula, size)
        if NEW not in (lister, teller):
            return current, report
        until = int(self._replay.votes.time[-1])
        model = replace(rivals[lister], predictor=rivals[teller].predictor, until=until)
        if lister == NEW and ranker:
            more = self._ranking_batches(self._latest, RANKER.cases // 4, attention)
            model = replace(model, ranker=self._refit(ranker, lists, more, RANKER))
        if teller == NEW and predictor:
            more = self._prediction_batches(self._latest, PREDICTOR.cases // 4)
            model = replace(model, predictor=self._refit(predictor, votes, more, PREDICTOR))
        return model, report._replace(adopted=True, score=float(marks[judged].max(axis=1).mean()))

    def _attention_batches(self, span: tuple[int, int], budget: int) -> list[Batch]:
        cases, rng = self._cases(span, budget, ATTENTION), self._rngs[ATTENTION]
        taught = (lessons.attention_lesson(case, self._reach, rng) for case in cases)
        return lessons.batches(taught, lessons.attention_slope, ATTENTION.batch, rng)

    def _ranking_batches(
        self, span: tuple[int, int], budget: int, attention: Network | None
    ) -> list[Batch]:
        if attention is None:
            return []
        cases, rng = self._cases(span, budget, RANKER), self._rngs[RANKER]
        taught = (lessons.ranking_lesson(case, self._reach, attention, rng) for case in cases)
        return lessons.batches(taught, lessons.ranking_slope, RANKER.batch, rng)

    def _prediction_batches(self, span: tuple[int, int], budget: int) -> list[Batch]:
        if (self._replay.votes.value > 0).all():
            return []
        cases, rng = self._cases(span, budget, PREDICTOR), self._rngs[PREDICTOR]
        taught = lessons.prediction_lessons(cases, rng)
        return lessons.batches(taught, lessons.prediction_slope, PREDICTOR.batch, rng)

    def _fit(self, batches: list[Batch], outputs: int, course: Course) -> Network | None:
        if len(batches) < LEAST_BATCHES:
            return None
        sample = np.concatenate([batch.signals for batch in batches[:50]], dtype=np.float32)
        network = untrained(sample, outputs, course.schedule, self._rngs[course])
        epochs = max(course.schedule.epochs, LEAST_STEPS // len(batches))
        return trained(
            network, batches, course.schedule._replace(epochs=epochs), self._rngs[course]
        )

    def _refit(
        self, network: Network, earlier: list[Batch], latest: list[Batch], course: Course
    ) -> Network:
        batches, (hidden, _, rate, prior) = earlier[: 3 * len(latest) + 1] + latest, course.schedule
        gentle = Schedule(hidden, 2, rate / 3, prior * len(batches) / len(earlier))
        return trained(network, batches, gentle, self._rngs[course])

    def _judge_lists(self, rivals: list[Model]) -> np.ndarray:
        """Each rival's nDCG on the lists that it would have served, or zeros on too few."""
        gains = []
        for case in self._cases(self._latest, TRIALS, RANKER):
            formula = _gain(case, Model())
            gains.append([_gain(case, rival) if rival.ranker else formula for rival in rivals])
        return np.mean(gains, axis=0) if len(gains) >= LEAST_TRIALS else np.zeros(len(rivals))

    def _judge_chances(self, rivals: list[Model]) -> np.ndarray:
        """One less each rival's mean squared error on the chance of a like, or zeros on too few."""
        cases = self._cases(self._latest, TRIALS // 2, PREDICTOR)
        votes = lessons.votes_by_member(cases, self._rngs[PREDICTOR])
        sizes = np.array([len(liked) for _, liked in votes])
        if sizes.sum() < LEAST_TRIALS:
            return np.zeros(len(rivals))
        table, liked = map(np.concatenate, zip(*votes, strict=True))
        chances = np.column_stack([scoring.chances(table, rival.predictor) for rival in rivals])
        errors = lessons.forgiven(chances, liked, sizes.cumsum() - sizes, sizes)
        return 1 - (errors**2).mean(axis=0)

    def _cases(self, span: tuple[int, int], most: int, course: Course) -> Iterator[Case]:
        # A young community's few votes are not worth going over again and again.
        budget = min(most, int(CASES_A_VOTE * (span[1] - span[0])))
        return self._replay.cases(*span, budget, self._rngs[course], likes=course != PREDICTOR)


def _gain(case: Case, model: Model) -> float:
    listed = listing.ranking(case.outlook(model.reach), model, TOP, Wants()).tweets
    hits = np.isin(listed, case.scene.moment.tweet_ids[case.wanted])
    return float(hits @ DISCOUNTS[: len(hits)] / DISCOUNTS[: len(case.wanted)].sum())
