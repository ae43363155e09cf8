"""Turn a model's answers into figures."""

from dataclasses import asdict
from typing import Any

import numpy as np

from recommender.arrays import Ids
from recommender.simulator import metrics
from recommender.simulator.data import Votes
from recommender.simulator.meter import Cost
from recommender.simulator.metrics import Estimate, Flags, Floats
from recommender.simulator.trial import Answers

Estimates = dict[str, Estimate | None]
Result = dict[str, Any]

LIST_METRICS = (
    *("precision", "recall", "f1", "map", "ndcg"),
    *("listed", "listed_precision", "diversity", "novelty"),
)
ERROR_METRICS = ("rmse", "mae", "ta_rmse", "sign_rmse", "rating_rmse", "rating_mae")
VOTE_METRICS = (
    *("auc", "member_auc", "prediction_coverage"),
    *("accuracy", "error_rate", "sensitivity", "specificity", "like_precision"),
)


def score(answers: list[Answers], top: int, *, in_time_order: bool) -> tuple[Result, Estimates]:
    """Every figure, for the first `top` places of the lists. One that doesn't apply is None."""
    catalog = answers[0].future.catalog
    members, relevant, lists, hits = (
        np.concatenate([getattr(answer, name) for answer in answers])
        for name in ("members", "relevant", "lists", "hits")
    )
    lists, count = lists[:, :top], len(catalog.member_ids)
    estimates = list_estimates(members, lists, hits[:, :top], relevant, count)
    rounds = [_round_figures(answer, top) for answer in answers]
    details: Result = {
        "coverage": len(np.unique(lists[lists >= 0])) / len(catalog.item_ids),
        "lists": len(lists),
        "confusion": None,
        "roc": None,
    }
    if in_time_order:
        rows, diversity, novelty = metrics.turnover(members, lists)
        round_of = np.repeat(np.arange(len(answers)), [len(a.members) for a in answers])[rows]
        for name, shares in (("diversity", diversity), ("novelty", novelty)):
            estimates[name] = metrics.mean(shares, members[rows], count)
            for at, figures in enumerate(rounds):
                figures[name] = _mean(shares[round_of == at])
    future = Votes.join([answer.future for answer in answers])
    if chances := [answer.chances for answer in answers if answer.chances is not None]:
        details |= _add_predictions(estimates, future, np.concatenate(chances))
        if in_time_order:
            estimates["ta_rmse"] = estimates["rmse"]
            _add_time_averages(rounds, "rmse", "votes")
            _add_time_averages(rounds, "sign_rmse", "predicted")
    if ratings := [answer.ratings for answer in answers if answer.ratings is not None]:
        errors = _errors(np.concatenate(ratings) - future.grades, future)
        estimates["rating_rmse"], estimates["rating_mae"] = errors
    return summary(estimates) | details | _costs(answers) | {"rounds": rounds}, estimates


def list_estimates(members: Ids, lists: Ids, hits: Flags, relevant: Ids, count: int) -> Estimates:
    scores = metrics.list_scores(hits, relevant)
    estimates = {name: metrics.mean(values, members, count) for name, values in scores.items()}
    if estimates["precision"] and estimates["recall"]:
        estimates["f1"] = metrics.f1(estimates["precision"], estimates["recall"])
    lengths = (lists >= 0).sum(axis=1)
    given = lengths > 0
    return estimates | {
        "listed": metrics.mean(given, members, count),
        "listed_precision": metrics.mean(
            hits[given].sum(axis=1) / lengths[given], members[given], count
        ),
    }


def summary(estimates: Estimates) -> Result:
    values: Result = dict.fromkeys((*LIST_METRICS, *ERROR_METRICS, *VOTE_METRICS))
    intervals = {}
    for name, estimate in estimates.items():
        if estimate is None:
            continue
        values[name] = estimate.value
        if (margin := estimate.margin) is not None:
            ceiling = np.inf if name in ERROR_METRICS else 1.0
            intervals[name] = [
                max(estimate.value - margin, 0),
                min(estimate.value + margin, ceiling),
            ]
    return values | {"intervals": intervals}


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None


def _root_mean_square(errors: np.ndarray) -> float | None:
    return float(np.sqrt(np.mean(errors**2))) if len(errors) else None


def _expected_votes(chances: Floats) -> Floats:
    """From -1 to 1, and 0 where the model has no opinion."""
    return np.nan_to_num(2 * chances - 1)


def _errors(errors: Floats, votes: Votes) -> tuple[Estimate | None, Estimate | None]:
    """RMSE and MAE, over the votes that have an error."""
    given = ~np.isnan(errors)
    squared, absolute = (
        metrics.mean(sizes[given], votes.members[given], votes.member_count)
        for sizes in (errors**2, np.abs(errors))
    )
    return squared.root() if squared else None, absolute


def _add_predictions(estimates: Estimates, future: Votes, chances: Floats) -> Result:
    expected, liked = _expected_votes(chances), future.values > 0
    members, count = future.members, future.member_count
    chances = np.nan_to_num(chances, nan=0.5)
    predicted, guessed = expected != 0, expected > 0
    right = guessed == liked
    estimates["rmse"], estimates["mae"] = _errors(expected - future.values, future)
    signs = np.where(predicted, np.sign(expected), np.nan)
    estimates["sign_rmse"] = _errors(signs - future.values, future)[0]
    estimates["auc"] = metrics.auc(liked, chances, members, count)
    estimates["member_auc"] = metrics.member_auc(liked, chances, members, count)
    estimates["prediction_coverage"] = metrics.mean(predicted, members, count)
    for name, outcomes, among in (
        ("accuracy", right, predicted),
        ("error_rate", ~right, predicted),
        ("sensitivity", right, predicted & liked),
        ("specificity", right, predicted & ~liked),
        ("like_precision", right, guessed),
    ):
        estimates[name] = metrics.mean(outcomes[among], members[among], count)
    details: Result = {"confusion": metrics.confusion(liked[predicted], guessed[predicted])}
    if estimates["auc"]:
        false, true = metrics.roc(liked, chances)
        details["roc"] = {
            "false_positive_rate": false.tolist(),
            "true_positive_rate": true.tolist(),
        }
    return details


def _round_figures(answer: Answers, top: int) -> Result:
    scores = metrics.list_scores(answer.hits[:, :top], answer.relevant)
    figures: Result = {
        "round": answer.number,
        "lists": len(answer.members),
        "votes": len(answer.future),
        **{name: _mean(values) for name, values in scores.items()},
        "cpu_seconds": {name: cost.cpu_seconds for name, cost in answer.costs.items()},
        "model_mb": answer.model_mb,
    }
    if answer.chances is not None:
        expected, values = _expected_votes(answer.chances), answer.future.values
        figures["predicted"] = int(np.count_nonzero(expected))
        figures["rmse"] = _root_mean_square(expected - values)
        figures["sign_rmse"] = _root_mean_square((np.sign(expected) - values)[expected != 0])
    return figures


def _add_time_averages(rounds: list[Result], name: str, counted_by: str) -> None:
    """TA-RMSE (eq. 4.13): the RMSE of every prediction made up to each round."""
    squares, count = 0.0, 0
    for figures in rounds:
        squares += (figures[name] or 0) ** 2 * figures[counted_by]
        count += figures[counted_by]
        figures[f"ta_{name}"] = (squares / count) ** 0.5 if count else None


def _costs(answers: list[Answers]) -> Result:
    phases: dict[str, Cost] = {}
    for answer in answers:
        for name, cost in answer.costs.items():
            phases.setdefault(name, Cost()).add(cost)
    return {
        "phases": {name: asdict(cost) for name, cost in phases.items()},
        "model_mb": max(answer.model_mb or 0 for answer in answers),
    }
