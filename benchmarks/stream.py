"""The made-up, Twitter-shaped stream of votes that the speed figures are measured on."""

import sys
from importlib import import_module
from pathlib import Path

from recommender.arrays import Ids

TOOLS = Path(__file__).absolute().parents[2] / "shared" / "tools"


def vote_stream(members: int = 50_000, *, days: int = 14, seed: int = 0) -> tuple[Ids, ...]:
    """Members, tweets, values and times, in time order: some six votes a member a day."""
    if not (TOOLS / "stream.py").exists():
        raise SystemExit(f"This benchmark takes its votes from {TOOLS / 'stream.py'}: not found.")
    sys.path.append(str(TOOLS))
    tweets, draws = (members * each * days // 14 for each in (20, 100))
    votes = import_module("stream").stream(members, tweets, draws, days, seed)
    return votes.users, votes.items, votes.values, votes.times
