"""Runs of the thesis's method, each made once however many figures draw on it."""

from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from recommender.simulator import trial
from recommender.simulator.data import Votes
from recommender.simulator.models.recipes import RECIPES
from recommender.simulator.plan import runs_of
from recommender.simulator.protocols import KFold, Schedule
from recommender.simulator.report.parts import Series
from recommender.simulator.report.tables import margin
from recommender.simulator.scoring import Estimates, Result, score

TOP = 10


@dataclass(frozen=True)
class Outcome:
    result: Result
    estimates: Estimates

    def __getitem__(self, name: str) -> Any:
        return self.result[name]

    def cpu_seconds(self, *phases: str) -> float:
        return sum(self["phases"][name]["cpu_seconds"] for name in phases or ("fit", "recommend"))


@dataclass
class Lab:
    """clusters: the MinHash setting that is compared with the exact method."""

    votes: Votes
    seed: int
    threads: int | None
    clusters: dict[str, int]
    bar: tqdm
    folded: dict[tuple, Outcome] = field(default_factory=dict)
    warm: set[tuple] = field(default_factory=set)

    @property
    def root(self) -> int:
        """The rule-of-thumb neighbourhood: the square root of the number of members."""
        return int(self.votes.member_count**0.5)

    def begin(self, experiment: str, runs: int) -> None:
        self.bar.set_description(experiment, refresh=False)
        self.bar.reset(runs)

    def kfold(self, tops: tuple[int, ...] = (TOP,), **settings: Any) -> list[Outcome]:
        """Five folds with Jaccard, as in §4.3.1 and §4.3.2; an outcome for each list length."""
        settings = {"similarity": "jaccard", "signs": "++", "score": "likes"} | settings
        keys = [(top, *sorted(settings.items())) for top in tops]
        if any(key not in self.folded for key in keys):
            outcomes = self.run(KFold(self.votes, seed=self.seed), tops, settings)
            self.folded.update(zip(keys, outcomes, strict=True))
        return [self.folded[key] for key in keys]

    def run(
        self,
        schedule: Schedule,
        tops: tuple[int, ...],
        settings: dict[str, Any],
        days: float | None = None,
    ) -> list[Outcome]:
        choices = {name: [value] for name, value in (settings | {"threads": self.threads}).items()}
        experiment = {"seed": self.seed, "interval_days": days}
        (run,) = runs_of(RECIPES["thesis"], schedule, experiment, choices)
        if (kind := (*settings, settings.get("signs"))) not in self.warm:
            self.warm.add(kind)
            run.warm_up()
        timed = schedule.in_time_order
        answers = trial.run(run.make, schedule, max(tops), predicting=timed)
        self.bar.update()
        return [Outcome(*score(answers, top, in_time_order=timed)) for top in tops]


def curve(name: str, x: list, outcomes: list[Outcome], metric: str) -> Series:
    margins = [margin(outcome.result, metric) for outcome in outcomes]
    return Series(name, x, [outcome[metric] for outcome in outcomes], margins)
