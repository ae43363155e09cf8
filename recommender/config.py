"""The engine's settings."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

DAY = 86_400
MAX_NEIGHBORS = 1_000_000
SCORINGS = ("learned", "formula", "likes", "signed")
SIMILARITIES = ("cosine", "jaccard", "pearson")
SIGNS = ("++", "--", "++ --", "++ +- -+", "all")


@dataclass(frozen=True)
class Config:
    """Settings of one engine. A bad value raises ValueError, naming its field."""

    neighbors: int = 200
    # None: votes never fade.
    half_life_days: float | None = 90.0
    # A vote starts at weight 1, and leaves the similarities once it has faded to this.
    threshold: float = 0.05
    # None: every core.
    threads: int | None = None
    seed: int = 0
    # (index, count): keep lists only for members with id % count == index.
    share: tuple[int, int] = (0, 1)
    # "learned" uses the fixed formula until there is a model. The last two are the thesis's.
    scoring: str = "learned"

    # The thesis's variants. With intervals, a vote is multiplied by e^-alpha at the end of each;
    # alpha=None takes the rate from the half-life.
    interval_seconds: int | None = None
    alpha: float | None = None
    minhash: bool = False
    minhash_p: int = 1
    minhash_q: int = 100
    similarity: str = "cosine"
    signs: str = "++"
    significance: int = 0
    inverse_user_frequency: bool = False
    case_amplification: float = 1.0
    graded: bool = False
    follow_weight: float = 0.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            accepts, wanted = _RULES[field.name]
            if not accepts(value):
                raise ValueError(f"{field.name} must be {wanted}, not {value!r}")
        if self.alpha is not None and self.interval_seconds is None:
            raise ValueError("alpha is a decay per interval, so it needs interval_seconds")


Rule = tuple[Callable[[Any], bool], str]


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _whole(least: int, most: int = 2**63 - 1) -> Rule:
    wanted = f"a whole number from {least}" + (f" to {most:,}" if most < 2**63 - 1 else " up")
    return lambda value: _is_whole(value) and least <= value <= most, wanted


def _number(fits: Callable[[Any], bool], wanted: str) -> Rule:
    def accepts(value: Any) -> bool:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return is_number and math.isfinite(value) and fits(value)

    return accepts, f"a number {wanted}"


def _optional(rule: Rule) -> Rule:
    accepts, wanted = rule
    return lambda value: value is None or accepts(value), f"{wanted}, or None"


def _one_of(choices: tuple[str, ...]) -> Rule:
    return lambda value: value in choices, "one of " + ", ".join(map(repr, choices))


def _is_share(value: Any) -> bool:
    is_pair = isinstance(value, tuple) and len(value) == 2 and all(map(_is_whole, value))
    return is_pair and 0 <= value[0] < value[1]


_FLAG: Rule = (lambda value: isinstance(value, bool), "True or False")
_POSITIVE = _number(lambda value: value > 0, "above 0")
_NOT_NEGATIVE = _number(lambda value: value >= 0, "from 0 up")
_RULES: dict[str, Rule] = {
    "neighbors": _whole(1, MAX_NEIGHBORS),
    "half_life_days": _optional(_POSITIVE),
    "threshold": _number(lambda value: 0 <= value < 1, "from 0 to below 1"),
    "threads": _optional(_whole(1, 1024)),
    "seed": _whole(0),
    "share": (_is_share, "a pair (index, count) with 0 <= index < count"),
    "scoring": _one_of(SCORINGS),
    "interval_seconds": _optional(_whole(1)),
    "alpha": _optional(_NOT_NEGATIVE),
    "minhash": _FLAG,
    "minhash_p": _whole(1, 64),
    "minhash_q": _whole(1, 10_000),
    "similarity": _one_of(SIMILARITIES),
    "signs": _one_of(SIGNS),
    "significance": _whole(0),
    "inverse_user_frequency": _FLAG,
    "case_amplification": _POSITIVE,
    "graded": _FLAG,
    "follow_weight": _NOT_NEGATIVE,
}
