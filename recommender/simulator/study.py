"""`simulate`: run models through a protocol, and gather the results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import orjson
from tqdm import tqdm

from recommender.simulator import link_scoring, plan, trial
from recommender.simulator.files import UTF8
from recommender.simulator.loading import load
from recommender.simulator.models.recipes import RECIPES, recipe_for
from recommender.simulator.options import EXPERIMENT, PROTOCOLS, TOP, SimulationError, values_of
from recommender.simulator.report import tables
from recommender.simulator.scoring import Estimates, Result, score

Maker = str | Callable[..., Any]


@dataclass(frozen=True)
class Study:
    """`results` holds a dict for each model and setting; `options` the values that were given."""

    data: dict[str, Any]
    protocol: str
    options: plan.Choices
    results: list[Result]

    @property
    def swept(self) -> list[str]:
        return [name for name, values in self.options.items() if len(values) > 1]

    def __str__(self) -> str:
        return tables.as_text(self)

    def to_json(self) -> str:
        # A model of one's own may have any object among its defaults.
        return orjson.dumps(self, default=repr, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def to_html(self) -> str:
        # Matplotlib takes longer to import than a small simulation takes to run.
        from recommender.simulator.report.comparison import page

        return page(self)


def simulate(
    path: str | Path,
    *,
    models: Maker | Iterable[Maker] | None = None,
    protocol: str = "replay",
    items: str | Path | None = None,
    follows: str | Path | None = None,
    day_first: bool | None = None,
    encoding: str = UTF8,
    progress: bool = False,
    **options: Any,
) -> Study:
    """Compare models on a ratings file. Each option takes a value, or a list of them to sweep.

    Raises SimulationError, with the cause, for a bad file or option.
    """
    if protocol not in PROTOCOLS:
        raise SimulationError(f"the protocol must be one of {', '.join(PROTOCOLS)}")
    choices = {name: values_of(name, given) for name, given in options.items() if given is not None}
    chosen = [models] if isinstance(models, str) or callable(models) else list(models or ())
    reader = partial(
        load, path, items=items, follows=follows, day_first=day_first, encoding=encoding
    )
    votes_for = cache(reader)
    if protocol == "links":
        plan.check(protocol, [], choices)
        network = partial(link_scoring.network, path, follows, encoding, votes_for)
        data, scored = link_scoring.score_methods(network, chosen, choices)
        return _study(data, protocol, choices, scored)
    recipes = [recipe_for(model) for model in dict.fromkeys(chosen)]
    if not recipes:
        votes = votes_for(like_from=choices.get("like_from", [None])[0])
        recipes = plan.default_recipes(protocol, votes)
    runs = plan.all_runs(protocol, recipes, choices, votes_for)
    scored = _carry_out(runs, choices.get("top", [TOP]), progress)
    data = runs[0].schedule.votes.about()
    data["notes"] += _remarks(runs, [result for result, _ in scored], choices)
    if not chosen and RECIPES["item-knn"] not in recipes:
        data["notes"].append(
            "item-knn is left out: it pairs each of a member's likes with every other, and here "
            "that would take far longer than the rest. --model item-knn runs it all the same."
        )
    return _study(data, protocol, choices, scored)


def _carry_out(
    runs: list[plan.Run], tops: list[int], progress: bool
) -> list[tuple[Result, Estimates]]:
    scored = []
    rounds = sum(len(run.schedule) for run in runs)
    with tqdm(total=rounds, desc="loading", unit="round", leave=False, disable=not progress) as bar:
        # Every model is tried first, so that one that cannot run does not waste the others' time.
        for run in runs:
            run.warm_up()
        for run in runs:
            bar.set_postfix_str("", refresh=False)
            bar.set_description(run.recipe.name)
            answers = trial.run(run.make, run.schedule, max(tops), bar=bar)
            for top in tops:
                figures, estimates = score(answers, top, in_time_order=run.schedule.in_time_order)
                experiment = run.experiment | {"top": top}
                head = {
                    "model": run.recipe.name,
                    "experiment": experiment,
                    "settings": run.settings,
                }
                scored.append((head | figures, estimates))
    return scored


def _remarks(runs: list[plan.Run], results: list[Result], choices: plan.Choices) -> list[str]:
    remarks = []
    if len({run.recipe.name for run in runs}) > 1 and choices.keys() <= EXPERIMENT.keys():
        remarks.append("Each model has its default settings; a sweep may find it better ones.")
    if len(choices.get("like_from", ())) > 1:
        remarks.append("The rule and the share of likes are those of the first --like-from.")
    if not runs[0].schedule.votes.catalog.has_both:
        remarks.append(
            "The votes are all of one kind, so there are no likes and dislikes to tell apart."
        )
    if not any(result["lists"] for result in results):
        remarks.append(
            "No list could be judged: among the test votes there is no like that a model could "
            "have foreseen. That takes members with earlier votes, who like what others voted on."
        )
    return remarks


def _study(
    data: dict[str, Any],
    protocol: str,
    choices: plan.Choices,
    scored: list[tuple[Result, Estimates]],
) -> Study:
    """Label the results, and set each against the first that sat the same test."""
    study = Study(data, protocol, choices, [])
    firsts: dict[tuple, Estimates] = {}
    for result, estimates in scored:
        first = firsts.setdefault(tuple(result["experiment"].values()), estimates)
        gap = None
        if first is not estimates and (own := estimates["ndcg"]) and first["ndcg"]:
            difference = own - first["ndcg"]
            gap = {"value": difference.value, "margin": difference.margin}
        label = tables.label(result, study.swept)
        study.results.append(
            {"model": result["model"], "label": label} | result | {"ndcg_gap": gap}
        )
    return study
