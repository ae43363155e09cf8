"""What learning leaves behind: three networks, stored as JSON. It holds no id and no text."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from recommender.ranking.network import Network
from recommender.ranking.reach import FAR, FORMULA, Reach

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
    reach:     how far the ranker read in training, and so reads for a list
    until:     the time of the last vote that it was trained on
    """

    attention: Network | None = None
    ranker: Network | None = None
    predictor: Network | None = None
    reach: Reach = FORMULA
    until: int | None = None

    @property
    def learned(self) -> bool:
        return bool(self.ranker or self.predictor)

    def to_json(self) -> str:
        parts = {part: _written(network) for part in PARTS if (network := getattr(self, part))}
        header = {"format": FORMAT, "version": VERSION, "reach": self.reach, "until": self.until}
        return json.dumps(header | parts)

    @classmethod
    def from_json(cls, text: str) -> "Model":
        try:
            data = json.loads(text)
            if (data["format"], data["version"]) != (FORMAT, VERSION):
                raise ValueError(f"it is not {FORMAT} version {VERSION}")
            if ("attention" in data) != ("ranker" in data):
                raise ValueError("it needs both attention and ranker, or neither")
            parts = {part: _read(data[part]) for part in PARTS if part in data}
            reach = Reach(*map(int, data["reach"])) if "ranker" in data else FORMULA
            if "ranker" in data and not all(
                0 < n <= most for n, most in zip(reach, FAR, strict=True)
            ):
                raise ValueError(f"its reach must lie within {FAR}")
            return cls(reach=reach, until=int(data["until"]), **parts)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"the model cannot be read: {error!r}") from error


def _written(network: Network) -> list[Any]:
    return [array.tolist() for array in (network.centre, network.scale, *network.weights)]


def _read(arrays: list[Any]) -> Network:
    centre, scale, *weights = (np.array(array, np.float32) for array in arrays)
    if not all(np.isfinite(array).all() for array in (centre, scale, *weights)):
        raise ValueError("it holds a number that is not finite")
    return Network(centre, scale, weights)
