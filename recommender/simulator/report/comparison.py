"""The page of a study: its tables, and plots of its models, its rounds and its sweeps."""

from collections.abc import Iterator

import numpy as np

from recommender.simulator.options import flag
from recommender.simulator.report import tables
from recommender.simulator.report.page import render
from recommender.simulator.report.parts import Chart, Section, Series
from recommender.simulator.report.tables import NAMES, label, margin, settings_of, shown
from recommender.simulator.scoring import Result
from recommender.simulator.study import Study

# More lines than this cannot be told apart; the tables have them all.
MOST_SERIES = 12
MOST_POINTS = 15
SWEPT_METRICS = ("precision", "recall", "ndcg", "member_auc", "rmse")
# Each figure of a round, and the count that it is an average over.
ROUND_METRICS = {
    "ndcg": "lists",
    "precision": "lists",
    "recall": "lists",
    "diversity": "lists",
    "novelty": "lists",
    "rmse": "votes",
    "ta_rmse": "votes",
}


def page(study: Study) -> str:
    best = sorted(study.results, key=lambda result: -(result["ndcg"] or 0))[:MOST_SERIES]
    drawn = [result for result in study.results if any(result is each for each in best)]
    text = f"The {MOST_SERIES} runs with the best nDCG." if len(drawn) < len(study.results) else ""
    sections = [
        Section("Sweeps", charts=list(_sweeps(study))),
        Section("Figures", tables=tables.tables(study.results)),
        Section("Side by side", text, charts=list(_side_by_side(drawn))),
        Section("Over time", text, charts=list(_over_time(drawn, study.protocol))),
    ]
    sections = [section for section in sections if section.charts or section.tables]
    return render(f"Simulation of {study.data['file']}", tables.introduction(study), sections)


def _series(name: str, x: list, results: list[Result], metric: str) -> Series:
    return Series(name, x, [r[metric] for r in results], [margin(r, metric) for r in results])


def _side_by_side(results: list[Result]) -> Iterator[Chart]:
    for title, unit, names in (
        ("Order of the lists", "Score", ("ndcg", "map")),
        ("Precision and recall", "Share", ("precision", "recall")),
        ("Telling likes from dislikes", "Area under the ROC curve", ("member_auc", "auc")),
    ):
        if known := [result for result in results if result[names[0]] is not None]:
            labels = [result["label"] for result in known]
            series = [_series(NAMES[name], labels, known, name) for name in names]
            yield Chart(title, f"{unit}, 95% interval", "Model", series, "bars")
    curves = [
        Series(result["label"], roc["false_positive_rate"], roc["true_positive_rate"], style=at)
        for at, result in enumerate(results)
        if (roc := result.get("roc"))
    ]
    if curves:
        yield Chart("ROC curves", "False positive rate", "True positive rate", curves)
    if "phases" in results[0]:
        labels = [result["label"] for result in results]
        seconds = [
            Series(name, labels, [r["phases"].get(name, {}).get("seconds") for r in results])
            for name in ("fit", "recommend", "predict")
        ]
        yield Chart("Time by phase", "Seconds, over all rounds", "Model", seconds, "bars")
        sizes = Series("Held by the model", labels, [result["model_mb"] for result in results])
        yield Chart("Memory", "Megabytes", "Model", [sizes], "bars")


def _over_time(results: list[Result], protocol: str) -> Iterator[Chart]:
    x_title = {"replay": "Slice", "interval": "Intervals of training"}.get(protocol)
    for name in ROUND_METRICS if x_title else ():
        series = [_by_round(r, name, at) for at, r in enumerate(results) if r[name] is not None]
        if x_title and series:
            yield Chart(f"{NAMES[name]} over time", x_title, NAMES[name], series)


def _by_round(result: Result, name: str, style: int) -> Series:
    """Neighbouring rounds are pooled: one slice of a replay is mostly noise."""
    rounds = [each for each in result["rounds"] if each.get(name) is not None]
    numbers, values, counts = (
        np.array([each[key] for each in rounds]) for key in ("round", name, ROUND_METRICS[name])
    )
    runs = np.array_split(np.arange(len(rounds)), min(len(rounds), MOST_POINTS))
    means = [float(np.average(values[run], weights=counts[run])) for run in runs]
    return Series(result["label"], [int(numbers[run[-1]]) for run in runs], means, style=style)


def _grouped(results: list[Result], names: list[str]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(label(result, names), []).append(result)
    return groups


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _sweeps(study: Study) -> Iterator[Chart]:
    """Curves along the first numeric option, and heat maps if there are two."""
    numeric = [name for name in study.swept if any(map(_is_number, study.options[name]))]
    for metric in SWEPT_METRICS if numeric else ():
        results = [result for result in study.results if result[metric] is not None]
        for name in numeric:
            yield from _curves(study, results, name, metric)
        if len(numeric) > 1:
            yield from _heat_maps(study, results, numeric[0], numeric[1], metric)


def _curves(study: Study, results: list[Result], name: str, metric: str) -> Iterator[Chart]:
    given = study.options[name]
    numbers = sorted(filter(_is_number, given))
    values = numbers + [value for value in given if not _is_number(value)]
    # A word such as "all" has no place on a scale, so then each value gets an equal step.
    x = numbers if values == numbers else list(map(shown, values))
    takers = [result for result in results if name in settings_of(result)]
    series = []
    for group, runs in _grouped(takers, [each for each in study.swept if each != name]).items():
        runs.sort(key=lambda run: values.index(settings_of(run)[name]))
        places = [x[values.index(settings_of(run)[name])] for run in runs]
        series.append(_series(group, places, runs, metric))
    option, wide = flag(name)[2:], values == numbers and 0 < 20 * numbers[0] <= numbers[-1]
    for start in range(0, len(series), MOST_SERIES):
        some = series[start : start + MOST_SERIES]
        yield Chart(f"{NAMES[metric]} by {option}", option, NAMES[metric], some, log_x=wide)


def _heat_maps(
    study: Study, results: list[Result], across: str, up: str, metric: str
) -> Iterator[Chart]:
    takers = [result for result in results if {across, up} <= settings_of(result).keys()]
    others = [name for name in study.swept if name not in (across, up)]
    for group, runs in _grouped(takers, others).items():
        cells = {(settings_of(run)[across], settings_of(run)[up]): run[metric] for run in runs}
        xs = study.options[across]
        rows = [
            Series(shown(y), list(map(shown, xs)), [cells.get((x, y)) for x in xs])
            for y in study.options[up]
        ]
        titles = f"{NAMES[metric]} of {group}", flag(across)[2:], flag(up)[2:]
        yield Chart(*titles, rows, "heat", legend_title=NAMES[metric])
