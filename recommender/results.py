"""What the engine hands back."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Reason(IntEnum):
    """Why a tweet is on a member's list."""

    COMMUNITY = 0
    NEIGHBORS = 1
    FOLLOWED = 2
    TASTE = 3


@dataclass(frozen=True, eq=False)
class Ranking:
    """One member's list, best first. A term is "" unless its reason is `Reason.TASTE`."""

    tweets: NDArray[np.int64]
    scores: NDArray[np.float32]
    reasons: NDArray[np.uint8]
    terms: list[str]

    def __len__(self) -> int:
        return len(self.tweets)


class Suggestion(NamedTuple):
    """An account to follow.

    follows: how many other members' follows back it: 0, or 3 and up
    liked:   how many of its tweets the member liked
    """

    account: int
    score: float
    follows: int
    liked: int


class LearnReport(NamedTuple):
    """How a new model did on the latest votes, beside the one in use and the fixed formula."""

    adopted: bool
    score: float | None
    current_score: float | None
    formula_score: float | None
    votes: int
