"""A study's figures as tables."""

import textwrap
from typing import TYPE_CHECKING, Any

from recommender.simulator.options import TOP, flag
from recommender.simulator.report.parts import Table
from recommender.simulator.scoring import Result

if TYPE_CHECKING:
    from recommender.simulator.study import Study

NAMES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "map": "MAP",
    "ndcg": "nDCG",
    "ndcg_gap": "nDCG less the first's",
    "coverage": "Coverage",
    "listed": "Got a list",
    "diversity": "Diversity",
    "novelty": "Novelty",
    "member_auc": "AUC by member",
    "auc": "AUC",
    "rmse": "RMSE",
    "mae": "MAE",
    "ta_rmse": "TA-RMSE",
    "rating_rmse": "Rating RMSE",
    "rating_mae": "Rating MAE",
    "prediction_coverage": "Predicted",
    "accuracy": "Accuracy",
    "error_rate": "Error rate",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "true_positives": "TP",
    "false_positives": "FP",
    "false_negatives": "FN",
    "true_negatives": "TN",
}
# Title, columns, and what a reader needs to know of them.
GROUPS = (
    (
        "Lists",
        "precision recall f1 map ndcg ndcg_gap",
        "The last column is paired by member: a gap beyond its margin is unlikely to be chance.",
    ),
    (
        "Reach and change",
        "coverage listed diversity novelty",
        "Coverage is the share of the items that were ever listed. Diversity is the share of a "
        "list that was not in the member's previous one, and novelty the share in none before.",
    ),
    (
        "Prediction",
        "member_auc auc rmse mae rating_rmse rating_mae",
        "RMSE and MAE are on votes of −1 and 1; a rating's are on the file's own scale.",
    ),
    (
        "Like or dislike",
        "prediction_coverage accuracy error_rate sensitivity specificity",
        "Over the votes on which the model had an opinion.",
    ),
    (
        "Confusion matrix",
        "true_positives false_positives false_negatives true_negatives",
        "True and false positives, false and true negatives; a like is the positive.",
    ),
)
PROTOCOL_TEXTS = {
    "replay": "Replay: each slice of the last 30% of the votes is tested on all that came before.",
    "kfold": "K-fold: each random fold is tested on the others, with no decay.",
    "interval": "Intervals: train up to the end of each interval, and test on all later ones.",
    "links": "Links: some follows are hidden, and each method lists accounts to follow.",
}


def shown(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def settings_of(result: Result) -> dict[str, Any]:
    return result["experiment"] | result["settings"]


def label(result: Result, names: list[str]) -> str:
    """The model, and its value for each of these options that it takes."""
    settings = settings_of(result)
    parts = [f"{flag(name)[2:]}={shown(settings[name])}" for name in names if name in settings]
    return " ".join([result["model"], *parts])


def margin(result: Result, name: str) -> float | None:
    low, high = result["intervals"].get(name, (None, None))
    return None if low is None else max(result[name] - low, high - result[name])


def cell(result: Result, name: str) -> str:
    value = (result | (result.get("confusion") or {})).get(name)
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, dict):
        text, spread = f"{value['value']:+.3f}", value["margin"]
    else:
        text, spread = f"{value:.3f}", margin(result, name)
    return text if spread is None else f"{text} ±{spread:.3f}".replace("±0.", "±.")


def tables(results: list[Result]) -> list[Table]:
    """Without the columns, rows and tables that would be empty."""
    made = []
    for title, columns, note in GROUPS:
        names = [name for name in columns.split() if any(cell(r, name) != "-" for r in results)]
        rows = [[result["label"], *(cell(result, name) for name in names)] for result in results]
        if rows := [row for row in rows if set(row[1:]) - {"-"}]:
            header = ["Model", *(NAMES[name] for name in names)]
            paired = title != "Lists" or "ndcg_gap" in names
            made.append(Table(title, header, rows, note if paired else ""))
    return made + ([_costs(results)] if "phases" in results[0] else [])


def _costs(results: list[Result]) -> Table:
    phases = list(dict.fromkeys(name for result in results for name in result["phases"]))
    phases.sort(key=lambda name: name in ("recommend", "predict", "rate"))
    rows = []
    for result in results:
        costs = [result["phases"].get(name) for name in phases]
        cells = [f"{c['seconds']:.2f} / {c['peak_mb']:.0f}" if c else "-" for c in costs]
        rows.append([result["label"], *cells, f"{result['model_mb']:.1f}"])
    return Table(
        "Seconds / peak MB of the process, by phase",
        ["Model", *phases, "Model MB"],
        rows,
        "The engine's observe, compare and learn are parts of its fit. Model MB is held data.",
    )


def describe_data(data: dict[str, Any]) -> list[str]:
    counted = [name for name in ("votes", "members", "items", "follows") if name in data]
    counts = [f"{data[name]:,} {name[:-1] if data[name] == 1 else name}" for name in counted]
    lines = [f"{data['file']}: {', '.join(counts)}."]
    if "rule" in data:
        lines.append(f"{data['rule']} {data['like_share']:.1%} of the votes are likes.")
    return lines + data["notes"]


def introduction(study: "Study") -> list[str]:
    options = {"top": [TOP], "seed": [0]} | study.options
    given = [f"{flag(name)[2:]} {','.join(map(shown, values))}" for name, values in options.items()]
    return [
        *describe_data(study.data),
        PROTOCOL_TEXTS[study.protocol],
        f"Options: {'; '.join(given)}. Lists judged: {study.results[0]['lists']:,}. "
        "± gives the 95% interval over members.",
    ]


def wrapped(lines: list[str], indent: str = "") -> str:
    return "\n".join(textwrap.fill(line, 100, subsequent_indent=indent) for line in lines)


def as_text(study: "Study") -> str:
    return "\n\n".join([wrapped(introduction(study)), *map(str, tables(study.results))])
