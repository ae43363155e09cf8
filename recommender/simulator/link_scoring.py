"""Score link prediction: lists of accounts to follow, against follows that were hidden."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from recommender.arrays import Ids
from recommender.simulator import files, plan
from recommender.simulator.data import Votes
from recommender.simulator.loading import read
from recommender.simulator.options import TOP, SimulationError
from recommender.simulator.scoring import Estimates, Result, list_estimates, summary


@dataclass(frozen=True)
class Network:
    """likes: who liked an item, and its author."""

    followers: Ids
    followed: Ids
    likes: tuple[Ids, Ids] | None
    about: dict[str, Any]


def network(
    path: str | Path,
    follows: str | Path | None,
    encoding: str,
    votes_for: Callable[..., Votes],
    like_from: float | None,
) -> Network:
    """From the follows that come with a file of votes, or else from the file itself."""
    if follows is None:
        notes = ["Without --follows, the file itself is read as who follows whom."]
        graph = read(files.read_follows, path, notes, encoding=encoding)
        about = {"file": Path(path).name, "follows": len(graph.users), "notes": notes}
        return Network(graph.users, graph.followed, None, about)
    votes = votes_for(like_from=like_from)
    likes, (followers, followed) = votes.likes(), votes.catalog.follows
    authors = votes.catalog.authors[likes.items]
    liked = likes.members[authors >= 0], authors[authors >= 0]
    return Network(followers, followed, liked, votes.about() | {"follows": len(followers)})


def score_methods(
    network_for: Callable[[float | None], Network], methods: list[Any], choices: plan.Choices
) -> tuple[dict[str, Any], list[tuple[Result, Estimates]]]:
    # It loads Numba, which the other protocols leave to the models that need it.
    from recommender.simulator import links

    scored, tops = [], choices.get("top", [TOP])
    for experiment in plan.experiments("links", choices):
        graph = network_for(experiment["like_from"])
        how = {"top": max(tops), "seed": experiment["seed"], "held_out": experiment["held_out"]}
        try:
            test = links.evaluate(graph.followers, graph.followed, likes=graph.likes, **how)
        except ValueError as error:
            raise SimulationError(str(error)) from error
        hidden: dict[int, set[int]] = {}
        for member, account in zip(*(ids.tolist() for ids in test.held_out), strict=True):
            hidden.setdefault(member, set()).add(account)
        wanted = [hidden[member] for member in test.members.tolist()]
        for method in dict.fromkeys(methods or test.lists):
            if method not in test.lists:
                raise SimulationError(f"the models of --protocol links are {', '.join(test.lists)}")
            for top in tops:
                head = {"model": method, "experiment": experiment | {"top": top}, "settings": {}}
                figures, estimates = _score(test.lists[method][:, :top], wanted, graph)
                scored.append((head | figures, estimates))
    return graph.about, scored


def _score(lists: Ids, wanted: list[set[int]], graph: Network) -> tuple[Result, Estimates]:
    rows = zip(lists.tolist(), wanted, strict=True)
    hits = np.array([[account in hidden for account in listed] for listed, hidden in rows])
    relevant = np.array([len(hidden) for hidden in wanted])
    estimates = list_estimates(np.arange(len(lists)), lists, hits, relevant, len(lists))
    coverage = float(np.isin(np.unique(graph.followed), lists).mean())
    return summary(estimates) | {"coverage": coverage, "lists": len(lists)}, estimates
