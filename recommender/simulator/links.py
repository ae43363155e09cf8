"""Link prediction, tried on follows that were held out of the graph."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from recommender.arrays import Ids, best_by_id
from recommender.graph import FollowGraph
from recommender.graph.prediction import METHODS, Method
from recommender.ids import IdIndex


class LinkTrial(NamedTuple):
    """members: who had a follow held out, ascending
    lists:    for each method, (len(members), top) accounts, best first, padded with -1
    held_out: (members, accounts)
    """

    members: Ids
    lists: dict[str, Ids]
    held_out: tuple[Ids, Ids]


def evaluate(
    followers: Ids,
    followed: Ids,
    *,
    likes: tuple[Ids, Ids] | None = None,
    top: int = 10,
    seed: int = 0,
    held_out: float = 0.2,
) -> LinkTrial:
    """Hide a share of the follows, and ask each method for `top` accounts for who lost one.

    likes: the member and the author of each like. Only "tweetrate", the product's own method,
           uses them, and only it needs three members' follows behind a suggestion.
    """
    if not 0 < held_out < 1:
        raise ValueError(f"held_out must lie between 0 and 1, not {held_out}")
    pairs = np.unique(np.column_stack([followers, followed])[followers != followed], axis=0)
    hidden = _hide(pairs, held_out, np.random.default_rng(seed))
    if not hidden.any():
        raise ValueError("there are too few follows to hold any out")
    graph = FollowGraph(IdIndex())
    graph.follow(*pairs[~hidden].T)
    suggesters: dict[str, Callable[[int], Ids]] = {
        "tweetrate": _product(graph, likes, top),
        **{name: partial(_predicted, graph, method, top) for name, method in METHODS.items()},
        "most-followed": _most_followed(graph, top),
    }
    members = np.unique(pairs[hidden, 0])
    lists = {name: np.full((len(members), top), -1) for name in suggesters}
    for name, suggest in suggesters.items():
        for row, member in enumerate(members.tolist()):
            accounts = suggest(member)
            lists[name][row, : len(accounts)] = accounts
    return LinkTrial(members, lists, (pairs[hidden, 0], pairs[hidden, 1]))


def _hide(pairs: Ids, share: float, rng: np.random.Generator) -> np.ndarray:
    """Two who follow each other are hidden together, or each follow would give the other away."""
    ties, tie_of = np.unique(np.sort(pairs, axis=1), axis=0, return_inverse=True)
    return (rng.permutation(len(ties)) < round(share * len(ties)))[tie_of.ravel()]


def _product(graph: FollowGraph, likes: tuple[Ids, Ids] | None, top: int) -> Callable[[int], Ids]:
    likers, authors = likes or (np.zeros(0, np.int64), np.zeros(0, np.int64))
    order = np.argsort(likers)
    likers, authors = likers[order], authors[order]

    def suggest(member: int) -> Ids:
        own = slice(likers.searchsorted(member), likers.searchsorted(member, side="right"))
        return np.array([found.account for found in graph.suggest(member, top, authors[own])], int)

    return suggest


def _predicted(graph: FollowGraph, method: Method, top: int, member: int) -> Ids:
    index = graph.members.find(np.array([member]))
    if index[0] < 0:
        return np.zeros(0, np.int64)
    reach = method(graph, index, 1)
    accounts = graph.accounts.ids[reach.nodes]
    new = np.isin(accounts, graph.barred(member), invert=True)
    return accounts[new][best_by_id(reach.weights[new], accounts[new], top)]


def _most_followed(graph: FollowGraph, top: int) -> Callable[[int], Ids]:
    accounts = graph.accounts.ids
    crowds = graph.followers.degrees(np.arange(len(accounts), dtype=np.int32))
    ranked = accounts[np.lexsort((accounts, -crowds))]

    def suggest(member: int) -> Ids:
        barred = graph.barred(member)
        leaders = ranked[: top + len(barred)]
        return leaders[np.isin(leaders, barred, invert=True)][:top]

    return suggest
