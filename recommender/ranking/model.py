"""What learning leaves behind: three networks, stored as JSON. It holds no id and no text."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.ranking.network import Network
from recommender.ranking.reach import FORMULA, LEARNED, Reach

FORMAT = "tweetrate-model"
# Raise this when a signal changes its meaning but not its width.
VERSION = 1
PARTS = ("attention", "ranker", "predictor")


@dataclass(frozen=True)
class Model:
    """A missing part falls to the fixed formula. `attention` and `ranker` come together.

    attention: which voters to heed, and which views of their votes
    ranker:    which candidate the member will like next
    predictor: whether a vote would be a like
    until:     the time of the last vote that it was trained on
    """

    attention: Network | None = None
    ranker: Network | None = None
    predictor: Network | None = None
    until: int | None = None

    @property
    def learned(self) -> bool:
        return bool(self.ranker or self.predictor)

    @property
    def reach(self) -> Reach:
        """How far to read for a list."""
        return LEARNED if self.ranker else FORMULA

    def to_json(self) -> str:
        parts = {part: _written(network) for part in PARTS if (network := getattr(self, part))}
        return json.dumps({"format": FORMAT, "version": VERSION, "until": self.until, **parts})

    @classmethod
    def from_json(cls, text: str) -> "Model":
        try:
            data = json.loads(text)
            if (data["format"], data["version"]) != (FORMAT, VERSION):
                raise ValueError(f"it is not {FORMAT} version {VERSION}")
            if ("attention" in data) != ("ranker" in data):
                raise ValueError("it needs both attention and ranker, or neither")
            parts = {part: _read(data[part]) for part in PARTS if part in data}
            return cls(until=int(data["until"]), **parts)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"the model cannot be read: {error!r}") from error


def _written(network: Network) -> list[Any]:
    return [array.tolist() for array in (network.centre, network.scale, *network.weights)]


def _read(arrays: list[Any]) -> Network:
    centre, scale, *weights = (np.array(array, np.float32) for array in arrays)
    if not all(np.isfinite(array).all() for array in (centre, scale, *weights)):
        raise ValueError("it holds a number that is not finite")
    return Network(centre, scale, weights)
