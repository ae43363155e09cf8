"""The engine that serves the feed, as a model."""

from typing import Any

import numpy as np

from recommender import Config, Engine
from recommender.arrays import Ids
from recommender.simulator.data import Votes
from recommender.simulator.meter import phase
from recommender.simulator.metrics import Floats
from recommender.simulator.options import SimulationError

# A replay's votes grow by less than this, so it learns once, before its first test.
RELEARN_GROWTH = 1.5


class EngineModel:
    """Takes the simulator's options, most of which are the engine's own settings."""

    def __init__(self, score: str, **settings: Any) -> None:
        given = {name: value for name, value in settings.items() if value is not None}
        if given["half_life_days"] == "none":
            given["half_life_days"] = None
        if "minhash_p" in given or "minhash_q" in given:
            given["minhash"] = True
        try:
            self.config = Config(scoring=score, **given)
            self.engine = Engine(self.config)
        except ValueError as error:
            raise SimulationError(str(error)) from error
        self.shown = self.learned = 0

    def fit(self, past: Votes, now: int) -> None:
        new, self.catalog = past[self.shown :], past.catalog
        # The engine counts intervals from time 0, and the thesis from the first vote.
        origin = self.catalog.first_time if self.config.interval_seconds else 0
        with phase("observe"):
            if not self.shown:
                self.described = np.zeros(past.item_count, dtype=bool)
                self.engine.follow(*self.catalog.follows)
            self._describe(new.items)
            values = new.strengths if self.config.graded else new.values
            self.engine.observe(
                new.members, new.items, values, new.times - origin, taste_only=new.taste_only
            )
        with phase("compare"):
            self.engine.compare(now - origin)
        if self.config.scoring == "learned" and len(past) > RELEARN_GROWTH * self.learned:
            with phase("learn"):
                self.engine.learn()
            self.learned = len(past)
        self.shown = len(past)

    def recommend(self, members: Ids, k: int) -> Ids:
        return self.engine.recommend(members, k)

    def predict(self, members: Ids, items: Ids) -> Floats:
        self._describe(items)
        return self.engine.predict(members, items)

    def _describe(self, items: Ids) -> None:
        """An item's text arrives with its first vote, as on the server. The thesis reads none."""
        if self.catalog.has_content and self.config.scoring in ("learned", "formula"):
            new = np.unique(items[~self.described[items]])
            texts = [self.catalog.texts[item] for item in new.tolist()]
            self.engine.describe(new, texts, self.catalog.authors[new])
            self.described[new] = True
