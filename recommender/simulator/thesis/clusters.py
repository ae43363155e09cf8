"""§4.3.2: MinHash clusters in place of the likes themselves."""

import time
from collections.abc import Iterator

import numpy as np

from recommender.simulator.report.parts import Chart, Claim, Section, Series, Table
from recommender.simulator.thesis import pairwise
from recommender.simulator.thesis.dislikes import LENGTHS
from recommender.simulator.thesis.judging import (
    LEAST_SECONDS,
    every,
    exceeds,
    number,
    smaller,
    variation,
)
from recommender.simulator.thesis.lab import TOP, Lab, Outcome, curve
from recommender.variants import minhash

HASHES, CLUSTERS = (1, 2, 4, 8), (3, 10, 20, 40)
MAPPED_LENGTHS = {"4.13": 5, "4.14": 25, "4.15": 50}
SAMPLE = 100
AT_TOP = LENGTHS.index(TOP)

# Outcomes by p and q, one for each length of list.
Grid = dict[tuple[int, int], list[Outcome]]


def section(lab: Lab) -> Section:
    lab.begin("2/3 MinHash", len(HASHES) * len(CLUSTERS))
    grid = {
        (p, q): lab.kfold(LENGTHS, neighbors=lab.root, minhash_p=p, minhash_q=q)
        for p in HASHES
        for q in CLUSTERS
    }
    exact = lab.kfold(LENGTHS, neighbors=lab.root)
    hashed = lab.kfold(LENGTHS, neighbors=lab.root, **lab.clusters)
    setting = "p={minhash_p}, q={minhash_q}".format(**lab.clusters)
    charts = list(_heat_maps(grid))
    for letter, metric in (("a", "precision"), ("b", "recall")):
        series = [curve("exact", [*LENGTHS], exact, metric)]
        series += [curve(f"MinHash, {setting}", [*LENGTHS], hashed, metric)]
        title = f"Figure 4.16{letter}. {metric.title()} with and without MinHash"
        charts.append(Chart(title, "Length of the list", metric.title(), series))
    plain = _plain_seconds(lab)
    samples = [
        Series(name, [*range(1, len(s) + 1)], [1e3 * x for x in s]) for name, s in plain.items()
    ]
    title = "Figure 4.17. Comparing one member with all others, pair by pair"
    charts.append(Chart(title, "Member of the sample", "CPU milliseconds", samples))
    exact_run, hashed_run = exact[AT_TOP], hashed[AT_TOP]
    table, savings = _costs(exact_run, hashed_run, plain, lab.votes.member_count)
    claims = [*_parameter_claims(grid), *_quality_claims(grid, exact_run, hashed_run, setting)]
    text = f"Five random folds, Jaccard on likes, {lab.root} neighbours, no decay."
    return Section("MinHash (§4.3.2)", text, [*claims, *savings, _evenness(plain)], [table], charts)


def _heat_maps(grid: Grid) -> Iterator[Chart]:
    for figure, length in MAPPED_LENGTHS.items():
        for letter, metric in (("a", "precision"), ("b", "recall")):
            at, x = LENGTHS.index(length), list(map(str, CLUSTERS))
            rows = [Series(str(p), x, [grid[p, q][at][metric] for q in CLUSTERS]) for p in HASHES]
            title = f"Figure {figure}{letter}. {metric.title()} of lists of {length}"
            axes = "Clusters of a member, q", "Hashes in a cluster, p"
            yield Chart(title, *axes, rows, "heat", legend_title=metric.title())


def _parameter_claims(grid: Grid) -> Iterator[Claim]:
    for text, metric, low, high in (
        ("More hashes in a cluster raise precision.", "listed_precision", (2, 20), (4, 20)),
        ("More clusters for each member raise recall.", "recall", (2, 3), (2, 40)),
    ):
        before, after = grid[low][AT_TOP], grid[high][AT_TOP]
        name = "Recall" if metric == "recall" else "The share of the listed items that were liked"
        yield Claim(
            text,
            exceeds(after.estimates.get(metric), before.estimates.get(metric)),
            f"{name} is {number(before[metric])} at p={low[0]}, q={low[1]}, "
            f"and {number(after[metric])} at p={high[0]}, q={high[1]}.",
        )


def _quality_claims(grid: Grid, exact: Outcome, hashed: Outcome, setting: str) -> Iterator[Claim]:
    (p, q), best = max(grid.items(), key=lambda cell: cell[1][AT_TOP]["f1"] or 0)
    chosen, best_f1 = grid[8, 20][AT_TOP], best[AT_TOP]["f1"]
    yield Claim(
        "p=8 and q=20 is a good compromise between precision and recall.",
        chosen["f1"] >= 0.8 * best_f1 if best_f1 else None,
        f"Its F1 is {number(chosen['f1'])}, and {number(chosen['listed'], '.1%')} of members get a "
        f"list. The best is {number(best_f1)}, at p={p}, q={q}; 80% of that would do.",
    )
    names = ("precision", "recall")
    yield Claim(
        "MinHash lowers precision and recall.",
        every(exceeds(exact.estimates.get(name), hashed.estimates.get(name)) for name in names),
        f"With {setting} they are {' and '.join(number(hashed[name]) for name in names)}; "
        f"without, {' and '.join(number(exact[name]) for name in names)}.",
    )


def _plain_seconds(lab: Lab) -> dict[str, list[float]]:
    """The engine has no step for one member, so this times the thesis's own way."""
    likes = pairwise.like_sets(lab.votes)
    how = {"p": lab.clusters["minhash_p"], "q": lab.clusters["minhash_q"], "seed": lab.seed}
    clusters = [
        set(minhash.clusters(np.array([*items]), **how).tolist()) if items else set()
        for items in likes
    ]
    sample = np.random.default_rng(lab.seed).permutation(len(likes))[:SAMPLE].tolist()
    seconds: dict[str, list[float]] = {"exact": [], "MinHash": []}
    for taken, sets in zip(seconds.values(), (likes, clusters), strict=True):
        for member in sample:
            began = time.thread_time()
            pairwise.nearest(sets, member, lab.root)
            taken.append(time.thread_time() - began)
    return seconds


def _costs(
    exact: Outcome, hashed: Outcome, plain: dict[str, list[float]], members: int
) -> tuple[Table, list[Claim]]:
    runs = exact, hashed
    engine = [run.cpu_seconds("compare") / len(run["rounds"]) for run in runs]
    by_pair = [float(np.mean(taken)) * members for taken in plain.values()]
    sizes = [run["model_mb"] for run in runs]
    table = Table(
        "Table 4.3. The cost of one compare",
        ["Measure", "Exact", "MinHash"],
        [
            ["CPU seconds, this engine", *(f"{value:.3f}" for value in engine)],
            ["CPU seconds, pair by pair", *(f"{value:.3f}" for value in by_pair)],
            ["Seconds, in the thesis", "6.91", "1.61"],
            ["Megabytes, this engine", *(f"{value:.2f}" for value in sizes)],
            ["Megabytes, in the thesis", "26.34", "27.44"],
        ],
        "Pair by pair is the thesis's way, in plain Python, scaled up from figure 4.17. "
        "Only the engine's time includes the hashing.",
    )
    growth = sizes[1] / sizes[0] - 1
    return table, [
        Claim(
            "MinHash saves about 75% of the time of a compare.",
            by_pair[1] <= 0.4 * by_pair[0] if by_pair[0] >= LEAST_SECONDS else None,
            f"Pair by pair it takes {by_pair[1]:.3f} s against {by_pair[0]:.3f} s; saving 60% "
            f"would do. In this engine it takes {engine[1]:.3f} s against {engine[0]:.3f} s.",
        ),
        Claim(
            "MinHash takes only 4% more memory.",
            growth <= 0.15,
            f"In this engine memory changes by {growth:+.0%}; up to 15% more would do.",
        ),
    ]


def _evenness(plain: dict[str, list[float]]) -> Claim:
    exact, hashed = map(variation, plain.values())
    measurable = sum(plain["exact"]) >= LEAST_SECONDS
    return Claim(
        "With MinHash every member takes about the same time, so the work is easy to share out.",
        smaller(hashed, exact) if exact and hashed is not None and measurable else None,
        f"Times vary by {number(hashed, '.0%')} of their mean, against {number(exact, '.0%')}.",
    )
