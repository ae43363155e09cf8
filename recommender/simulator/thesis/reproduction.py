"""`reproduce`: the whole of chapter 4 on one file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from tqdm import tqdm

from recommender.config import DAY
from recommender.simulator.data import Votes
from recommender.simulator.files import UTF8
from recommender.simulator.loading import load
from recommender.simulator.options import OPTIONS, Option
from recommender.simulator.protocols import Intervals, interval_seconds
from recommender.simulator.report.page import render
from recommender.simulator.report.parts import Claim, Section
from recommender.simulator.report.tables import describe_data, wrapped
from recommender.simulator.thesis import clusters, dataset, decay, decay_claims, dislikes
from recommender.simulator.thesis.judging import LEAST_MEMBERS
from recommender.simulator.thesis.lab import TOP, Lab

# Some runs make everybody a neighbour of everybody, which takes the square of this in memory.
MEMBERS = Option(int, "", 2, 10_000)
METHOD = (
    "Two figures differ only if the paired 95% interval of their difference leaves out zero, and "
    "two costs only if they are 10% apart. A trend is the change along the best straight line, as "
    "a share of the mean. Times and sizes are this engine's, on the machine that made this page. "
    "Shaded bands are 95% intervals."
)


@dataclass(frozen=True)
class Reproduction:
    data: dict[str, Any]
    sections: list[Section]

    @property
    def claims(self) -> list[Claim]:
        return [claim for section in self.sections for claim in section.claims]

    def _introduction(self) -> list[str]:
        tally = Counter(claim.verdict for claim in self.claims)
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(tally.items()))
        return [*describe_data(self.data), f"Of the thesis's {len(self.claims)} claims: {counts}."]

    def __str__(self) -> str:
        blocks = [wrapped(self._introduction())]
        for section in self.sections:
            claims = [f"[{c.verdict}] {c.text} {c.evidence}" for c in section.claims]
            blocks += [wrapped([section.title, *claims], "    "), *map(str, section.tables)]
        return "\n\n".join(blocks)

    def to_json(self) -> str:
        return orjson.dumps(self).decode()

    def to_html(self) -> str:
        title = f"Mangili's 2014 experiments on {self.data['file']}"
        return render(title, [*self._introduction(), METHOD], self.sections)


def reproduce(
    path: str | Path,
    *,
    seed: int = 0,
    members: int = 2_000,
    like_from: float | None = None,
    interval_days: float | None = None,
    minhash_p: int = 8,
    minhash_q: int = 20,
    threads: int | None = None,
    day_first: bool | None = None,
    encoding: str = UTF8,
    progress: bool = False,
) -> Reproduction:
    """Redo the thesis's figures and tables, on a sample of `members` if there are more."""
    hashing = {"minhash_p": minhash_p, "minhash_q": minhash_q}
    optional = {"like_from": like_from, "interval_days": interval_days, "threads": threads}
    given = {name: value for name, value in optional.items() if value is not None}
    for name, value in (given | hashing | {"seed": seed, "members": members}).items():
        OPTIONS.get(name, MEMBERS).check(name, value)
    votes = load(path, like_from=like_from, day_first=day_first, encoding=encoding)
    data, tested, seconds = votes.about(), _sample(votes, members, seed), None
    if tested is not votes:
        data["notes"].append(
            f"The experiments use {members:,} members drawn at random, with {len(tested):,} votes; "
            "--members changes that. The first section is about the whole file."
        )
    if interval_days or (votes.catalog.timed and tested.span_seconds):
        seconds = Intervals(tested, interval_seconds(tested, interval_days)).seconds
    sections = [dataset.section(votes, seconds)]
    with tqdm(unit="run", leave=False, disable=not progress) as bar:
        lab = Lab(tested, seed, threads, hashing, bar)
        sections += [dislikes.section(lab), clusters.section(lab), *_over_time(lab, seconds)]
    if tested.member_count < LEAST_MEMBERS:
        data["notes"].append(f"With under {LEAST_MEMBERS} members, no experiment can be judged.")
        sections[1:] = [
            replace(each, claims=[replace(claim, holds=None) for claim in each.claims])
            for each in sections[1:]
        ]
    return Reproduction(data, sections)


def _sample(votes: Votes, size: int, seed: int) -> Votes:
    if votes.member_count <= size:
        return votes
    chosen = np.sort(np.random.default_rng(seed).choice(votes.member_count, size, replace=False))
    kept = votes[np.isin(votes.members, chosen)]
    member_ids, first_time = votes.catalog.member_ids[chosen], int(kept.times[0])
    catalog = replace(votes.catalog, member_ids=member_ids, first_time=first_time)
    return replace(kept, members=np.searchsorted(chosen, kept.members), catalog=catalog)


def _over_time(lab: Lab, seconds: int | None) -> Iterator[Section]:
    fading = decay.measure(lab, seconds) if seconds else None
    for title, claims, charts in (
        ("Decay (§4.3.3)", decay_claims.DECAY, decay.decay_charts),
        ("Decay with MinHash, and prediction (§4.3.4)", decay_claims.WHOLE, decay.whole_charts),
    ):
        if not (fading and seconds):
            why = "The votes are not spread over time."
            yield Section(title, claims=[Claim(text, None, why) for text in claims])
            continue
        method = (
            f"{fading.rounds + 1} intervals of {seconds / DAY:.3g} days; train up to each, "
            f"test on all later ones. Cosine on likes, {lab.root} neighbours, lists of {TOP}. "
            f"MinHash has p={lab.clusters['minhash_p']} and q={lab.clusters['minhash_q']}. Curves "
            f"often coincide, and an error over fewer than {decay.LEAST_PREDICTIONS} predictions "
            "is not drawn."
        )
        judged = [Claim(text, *judge(fading)) for text, judge in claims.items()]
        yield Section(title, method, judged, charts=list(charts(fading)))
