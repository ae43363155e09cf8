"""§4.1.3: how the members, the items and the votes are spread."""

from itertools import pairwise

import numpy as np

from recommender.arrays import Ids
from recommender.config import DAY
from recommender.simulator.data import Votes
from recommender.simulator.report.parts import Chart, Claim, Section, Series, Table
from recommender.simulator.thesis.judging import number, variation

THESIS_VARIATION = (0.9895, 0.5873, 0.2231)
CLASS_EDGES = np.array([0, 10, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500])


def section(votes: Votes, interval_seconds: int | None) -> Section:
    charts, claims = _arrivals(votes, interval_seconds)
    cast, liked, disliked = (
        np.bincount(votes.members, chosen).astype(np.int64)
        for chosen in (None, votes.values > 0, votes.values < 0)
    )
    charts += [_cumulative(cast, liked, disliked)]
    charts += [_density("4.4a", "likes", liked), _density("4.4b", "dislikes", disliked)]
    table, steadiest = _variations(votes)
    claims += [_light_voters(cast, liked), _usual_count(liked, disliked), steadiest]
    return Section("The data (§4.1)", claims=claims, tables=[table], charts=charts)


def _arrivals(votes: Votes, seconds: int | None) -> tuple[list[Chart], list[Claim]]:
    texts = (
        "New members arrive at a steady rate, apart from one peak.",
        "About 60% of the items are there from the first interval.",
        "The items grow in number more slowly than the members.",
    )
    if seconds is None:
        return [], [Claim(text, None, "The votes are not spread over time.") for text in texts]
    interval_of = (votes.times - votes.times[0]) // seconds
    members, items = (
        np.bincount(
            interval_of[np.unique(ids, return_index=True)[1]], minlength=interval_of[-1] + 1
        )
        for ids in (votes.members, votes.items)
    )
    x, x_title = list(range(1, len(members) + 1)), f"Interval of {seconds / DAY:.3g} days"
    charts = []
    for figure, name, new in (("4.1", "members", members), ("4.2", "items", items)):
        for letter, title, y in (
            ("a", f"New {name}", new),
            ("b", f"All {name} so far", new.cumsum()),
        ):
            series = [Series(title, x, y.tolist())]
            charts.append(Chart(f"Figure {figure}{letter}. {title}", x_title, name.title(), series))
    # The last interval is only part filled.
    spread = variation(np.sort(members[:-1])[:-1])
    early_members, early_items = (float(new[0] / new.sum()) for new in (members, items))
    return charts, [
        Claim(
            texts[0],
            None if spread is None else spread <= 0.5,
            f"Without the peak, arrivals vary by {number(spread, '.0%')} of their mean; "
            "up to 50% counts as steady.",
        ),
        Claim(texts[1], abs(early_items - 0.6) <= 0.1, f"{early_items:.0%} are; 50–70% would do."),
        Claim(
            texts[2],
            early_items > early_members,
            f"After the first interval the items grow {1 / early_items:.1f}-fold, "
            f"and the members {1 / early_members:.1f}-fold.",
        ),
    ]


def _cumulative(*counts: Ids) -> Chart:
    x = np.unique(np.geomspace(1, counts[0].max(), 60).round()).tolist()
    series = [
        Series(name, x, [float(np.mean(each <= most)) for most in x])
        for name, each in zip(("votes", "likes", "dislikes"), counts, strict=True)
    ]
    titles = "Figure 4.3. Votes per member", "Number cast", "Share of members with no more"
    return Chart(*titles, series, log_x=True)


def _density(figure: str, name: str, counts: Ids) -> Chart:
    edges = np.append(CLASS_EDGES, max(counts.max() + 1, 1000))
    edges = edges[: np.searchsorted(edges, counts.max(), side="right") + 1]
    classes = [f"{low}–{high - 1}" for low, high in pairwise(edges)]
    densities = np.histogram(counts, edges)[0] / np.diff(edges)
    title = f"Figure {figure}. {name.title()} per member"
    series = [Series(f"density of {name}", classes, densities.tolist())]
    return Chart(title, "Members ÷ width of the class", f"{name.title()} cast", series, "bars")


def _light_voters(cast: Ids, liked: Ids) -> Claim:
    half, most = float(np.mean(cast <= 40)), float(np.mean(cast <= 70))
    return Claim(
        "About half of the members cast at most 40 votes, and three quarters at most 70.",
        abs(half - 0.5) <= 0.1 and abs(most - 0.75) <= 0.1,
        f"{half:.0%} and {most:.0%} did; within ten points would do. Counting likes alone, "
        f"{np.mean(liked <= 40):.0%} and {np.mean(liked <= 70):.0%}.",
    )


def _usual_count(liked: Ids, disliked: Ids) -> Claim:
    kinds = {name: each for name, each in (("likes", liked), ("dislikes", disliked)) if each.any()}
    peaks = {name: int(np.bincount(each // 10).argmax()) * 10 for name, each in kinds.items()}
    return Claim(
        "A member most often casts between 10 and 30 likes, and as many dislikes.",
        all(10 <= peak < 30 for peak in peaks.values()),
        "The fullest class of ten: "
        + ", ".join(f"{peak}–{peak + 9} {name}" for name, peak in peaks.items())
        + ".",
    )


def _variations(votes: Votes) -> tuple[Table, Claim]:
    elapsed = (votes.times - votes.times[0]) * votes.catalog.timed
    counts = [np.bincount(elapsed // (days * DAY)) for days in (1, 7, 30)]
    spreads = [variation(each[:-1]) for each in counts]
    rows = [
        [name, *(number(spread, ".2%") for spread in row)]
        for name, row in (
            ("This file", list(map(variation, counts))),
            ("Without its last, part-filled interval", spreads),
            ("The thesis", THESIS_VARIATION),
        )
    ]
    table = Table(
        "Table 4.1. Coefficient of variation of the votes per interval",
        ["Data", "1 day", "7 days", "30 days"],
        rows,
    )
    known = [spread for spread in spreads if spread is not None]
    return table, Claim(
        "Intervals of 30 days hold the most even number of votes.",
        known[-1] == min(known) if len(known) == len(spreads) else None,
        "Over whole intervals of 1, 7 and 30 days the variation is " + ", ".join(rows[1][1:]) + ".",
    )
