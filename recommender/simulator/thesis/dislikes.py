"""§4.3.1: the size of the neighbourhood, and whether dislikes improve the similarity."""

from collections.abc import Iterator

from recommender.config import SIGNS
from recommender.simulator.metrics import Estimate
from recommender.simulator.report.parts import Chart, Claim, Section, Series
from recommender.simulator.thesis.judging import Verdict, every, exceeds, number, quicker, smaller
from recommender.simulator.thesis.lab import TOP, Lab, Outcome, curve

SIZES = (15, 30, 60, 100, 150, 500)
LENGTHS = (5, TOP, 15, 25, 50)
NO_DISLIKES = "The file does not have both likes and dislikes."
SCORES = {"likes": "scored on likes", "signed": "dislikes subtracting (eq. 3.16)"}

# Outcomes by similarity and size of neighbourhood.
Grid = dict[str, dict[int, Outcome]]


def section(lab: Lab) -> Section:
    everybody, both = lab.votes.member_count, lab.votes.catalog.has_both
    # A size next to the square root would only crowd the plot.
    spaced = [size for size in SIZES if size < everybody and abs(size - lab.root) > 0.1 * size]
    sizes, signs = sorted({*spaced, lab.root, everybody}), SIGNS if both else SIGNS[:1]
    sizes_by_score = {"likes": sizes}
    if both:
        # Enough to show whether the order of the similarities turns over.
        sizes_by_score["signed"] = sorted({lab.root, int((lab.root * everybody) ** 0.5), everybody})
    lab.begin("1/3 dislikes", len(signs) * sum(map(len, sizes_by_score.values())))
    by_length = {
        size: {each: lab.kfold(LENGTHS, signs=each, neighbors=size) for each in signs}
        for size in (lab.root, everybody)
    }
    grids = {
        score: {
            each: {size: lab.kfold(signs=each, score=score, neighbors=size)[0] for size in some}
            for each in signs
        }
        for score, some in sizes_by_score.items()
    }
    grid = grids["likes"]
    charts = [*_size_charts(grids), *_length_charts(by_length, lab), *_costs(grid, lab.root)]
    claims = [*_size_claims(grid["++"], lab.root), _trade_off(by_length[lab.root]["++"])]
    claims += [
        Claim(text, *(judge(grids, lab.root) if both else (None, NO_DISLIKES)))
        for text, judge in SIGN_CLAIMS.items()
    ]
    text = (
        f"Five random folds, Jaccard, no decay, lists of {TOP}. A similarity is named for the "
        "votes it compares: ++ likes, -- dislikes, +- and -+ disagreements, which subtract."
    )
    return Section("Dislikes and neighbours (§4.3.1)", text, claims, charts=charts)


def _size_charts(grids: dict[str, Grid]) -> Iterator[Chart]:
    for score, grid in grids.items():
        series = [curve(each, [*row], [*row.values()], "precision") for each, row in grid.items()]
        title = f"Figure 4.9. Precision by neighbours, {SCORES[score]}"
        yield Chart(title, "Neighbours", "Precision", series, log_x=True, legend_title="Similarity")


def _length_charts(by_length: dict[int, dict[str, list[Outcome]]], lab: Lab) -> Iterator[Chart]:
    for figure, size in (("4.10", lab.root), ("4.11", lab.votes.member_count)):
        for letter, metric in (("a", "precision"), ("b", "recall")):
            series = [curve(each, [*LENGTHS], row, metric) for each, row in by_length[size].items()]
            title = f"Figure {figure}{letter}. {metric.title()} with {size:,} neighbours"
            yield Chart(
                title, "Length of the list", metric.title(), series, legend_title="Similarity"
            )


def _costs(grid: Grid, size: int) -> Iterator[Chart]:
    names, runs = list(grid), [row[size] for row in grid.values()]
    held = [Series(f"with {size} neighbours", names, [run["model_mb"] for run in runs])]
    yield Chart("Figure 4.12a. Memory by similarity", "Megabytes held", "Similarity", held, "bars")
    taken = [
        Series(phase, names, [run.cpu_seconds(phase) for run in runs])
        for phase in ("compare", "recommend")
    ]
    title = "Figure 4.12b. Time by similarity"
    yield Chart(title, "CPU seconds, five folds", "Similarity", taken, "bars")


def _precision(run: Outcome) -> Estimate | None:
    return run.estimates.get("precision")


def _best(runs: list[Outcome]) -> Outcome:
    return max(runs, key=lambda run: run["precision"] or 0)


def _size_claims(row: dict[int, Outcome], root: int) -> Iterator[Claim]:
    best, everybody = _best([*row.values()]), row[max(row)]
    near = [run for size, run in row.items() if 40 <= size <= 100]
    far = [run for size, run in row.items() if size < 20 or size >= 150]
    listing = ", ".join(f"{number(run['precision'])} at {size:,}" for size, run in row.items())
    yield Claim(
        "Precision is best at about 60 neighbours.",
        exceeds(_precision(_best(near)), _precision(_best(far))) if near and far else None,
        f"With ++: {listing}. The best from 40 to 100 is set against under 20, and 150 or more.",
    )
    yield Claim(
        "Larger neighbourhoods bring in noise, and precision falls.",
        exceeds(*map(_precision, (_best([*row.values()][:-1] or [best]), everybody))),
        f"{number(everybody['precision'])} with everybody; at best {number(best['precision'])}.",
    )
    share = row[root]["precision"] / best["precision"] if best["precision"] else None
    yield Claim(
        "The square root of the number of members is a good size, if not the best.",
        None if share is None else share >= 0.9,
        f"{root} neighbours reach {number(share, '.0%')} of the best precision; 90% would do.",
    )


def _trade_off(row: list[Outcome]) -> Claim:
    short, long = row[0], row[-1]
    recalls = (run.estimates.get("recall") for run in (long, short))
    return Claim(
        "A longer list trades precision for recall.",
        every([exceeds(_precision(short), _precision(long)), exceeds(*recalls)]),
        f"From {LENGTHS[0]} to {LENGTHS[-1]} items, precision goes from "
        f"{number(short['precision'])} to {number(long['precision'])}, and recall from "
        f"{number(short['recall'])} to {number(long['recall'])}.",
    )


def _ordering(grid: Grid, size: int, high: tuple, low: tuple) -> tuple[Verdict, str]:
    runs = {signs: row[size] for signs, row in grid.items()}
    verdict = every(exceeds(_precision(runs[a]), _precision(runs[b])) for a in high for b in low)
    listing = ", ".join(f"{number(run['precision'])} for {signs}" for signs, run in runs.items())
    return verdict, f"With {size:,} neighbours: {listing}."


def _reversal(grid: Grid) -> tuple[Verdict, str]:
    return _ordering(grid, max(grid["++"]), ("++ +- -+",), ("++",))


def _small_beats_unlimited(grids: dict[str, Grid], root: int) -> tuple[Verdict, str]:
    small = grids["likes"]["++"][root]
    unlimited = _best([row[max(row)] for grid in grids.values() for row in grid.values()])
    evidence = f"{number(small['precision'])} against at best {number(unlimited['precision'])}."
    return exceeds(_precision(small), _precision(unlimited)), evidence


def _likes_are_quicker(grids: dict[str, Grid], root: int) -> tuple[Verdict, str]:
    likes, four = (grids["likes"][signs][root].cpu_seconds("compare") for signs in ("++", "all"))
    return quicker(likes, four), f"{likes:.3f} s over the folds, against {four:.3f} s for all four."


def _likes_are_smaller(grids: dict[str, Grid], root: int) -> tuple[Verdict, str]:
    likes, four = (grids["likes"][signs][root]["model_mb"] for signs in ("++", "all"))
    return smaller(likes, four), (
        f"{likes:.2f} MB, against {four:.2f} MB for all four. The thesis holds a matrix for each "
        "term; this engine holds only the neighbours."
    )


SIGN_CLAIMS = {
    "In a small neighbourhood, ++ and ++ -- beat the similarities that count disagreement.": (
        lambda grids, root: _ordering(grids["likes"], root, ("++", "++ --"), ("++ +- -+", "all"))
    ),
    "Dislikes alone make the worst similarity.": (
        lambda grids, root: _ordering(grids["likes"], root, (SIGNS[0], *SIGNS[2:]), ("--",))
    ),
    "With no limit on neighbours, ++ +- -+ beats ++, when scores count only likes.": (
        lambda grids, root: _reversal(grids["likes"])
    ),
    "With no limit on neighbours, ++ +- -+ beats ++, when dislikes subtract from scores.": (
        lambda grids, root: _reversal(grids["signed"])
    ),
    "Likes alone in a small neighbourhood beat every similarity in an unlimited one.": (
        _small_beats_unlimited
    ),
    "Likes alone are quicker to compare.": _likes_are_quicker,
    "Likes alone take less memory.": _likes_are_smaller,
}
