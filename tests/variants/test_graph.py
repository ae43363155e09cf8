from math import log

import numpy as np
import pytest

from recommender.graph import FollowGraph, prediction
from recommender.ids import IdIndex
from recommender.simulator.community import generate
from recommender.simulator.links import evaluate

BIG = 2**63 - 1


def graph_of(follows):
    graph = FollowGraph(IdIndex())
    for member, accounts in follows.items():
        graph.follow([member] * len(accounts), list(accounts))
    return graph


def index(graph, *members):
    return graph.members.find(np.array(members))


def followed_members(graph, member):
    return graph.members.ids[graph.followed_members(index(graph, member))[1]].tolist()


def scores(graph, method, member):
    reach = prediction.METHODS[method](graph, index(graph, member), 1)
    return dict(zip(graph.accounts.ids[reach.nodes].tolist(), reach.weights.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_any_history_leaves_the_graph_of_a_rebuild(seed):
    rng = np.random.default_rng(seed)
    graph, follows, claims = FollowGraph(IdIndex()), set(), {}
    for action in rng.choice(
        ["follow", "unfollow", "forget", "identify"], 60, p=[0.5, 0.3, 0.1, 0.1]
    ):
        members, accounts = rng.integers(0, 15, 25), rng.integers(0, 30, 25)
        pairs = set(zip(members.tolist(), accounts.tolist(), strict=True))
        if action == "forget":
            graph.forget(members[:1])
            follows = {pair for pair in follows if pair[0] != members[0]}
            claims.pop(members[0], None)
        elif action == "identify":
            graph.identify(members[:1], accounts[:1])
            claims[members[0]] = accounts[0]
        else:
            getattr(graph, action)(members, accounts)
            follows = follows | pairs if action == "follow" else follows - pairs
        graph.suggest(int(members[0]), 5)
    rebuilt = FollowGraph(IdIndex())
    rebuilt.identify(list(claims), list(claims.values()))
    rebuilt.follow(*np.array(sorted(follows, reverse=True)).T)

    assert any(graph.suggest(member, 5) for member in range(15))
    for member in range(15):
        assert graph.followed(member).tolist() == sorted(a for m, a in follows if m == member)
        assert graph.suggest(member, 5) == rebuilt.suggest(member, 5)
        for suggestion in graph.suggest(member, 5):
            assert 3 <= suggestion.follows <= sum(a == suggestion.account for _, a in follows)


def test_followed_members_go_by_account():
    graph = graph_of({1: [1, 2, 3, BIG], 2: [], 3: [9], 4: [9], 5: [9]})
    graph.members.add(np.array([2]))
    assert followed_members(graph, 1) == [2, 3]

    graph.identify([3, 4, 5], [77, BIG, 2])
    assert followed_members(graph, 1) == [4, 5]
    assert graph.account_of([3, 1, 404]).tolist() == [77, 1, 404]

    graph.identify([3], [-1])
    graph.forget([5])
    assert followed_members(graph, 1) == [2, 3, 4]
    starts, _ = graph.followed_members(index(graph, 1, 404, 1))
    assert starts.tolist() == [0, 3, 3, 6]


def test_the_methods_give_what_was_worked_out_on_paper():
    graph = graph_of({1: [2, 3, 50], 2: [60, 70], 3: [60], 4: [50, 2, 80], 5: [60]})

    assert scores(graph, "common-neighbors", 1) == {60: 2, 70: 1}
    assert scores(graph, "jaccard", 1) == pytest.approx({60: 2 / 4, 70: 1 / 3})
    assert scores(graph, "adamic-adar", 1) == pytest.approx(
        {60: 1 / log(3) + 1 / log(2), 70: 1 / log(3)}
    )
    assert scores(graph, "paths", 1) == pytest.approx({60: 2, 70: 1, 80: 0.1, 50: 0.1, 2: 0.1})


def test_two_members_follows_never_show():
    # Member 2 is both followed and alike, and is still one member.
    graph = graph_of({1: [2, 50], 2: [50, 60], 3: [50, 60]})
    assert graph.suggest(1, 5) == []
    assert graph.suggest(1, 5, [60]) == graph_of({1: [50]}).suggest(1, 5, [60])

    graph.follow([4, 4], [50, 60])
    assert [(found.account, found.follows) for found in graph.suggest(1, 5)] == [(60, 3)]

    graph.forget([4])
    assert graph.suggest(1, 5) == []


def test_neither_oneself_nor_a_followed_account_is_suggested():
    graph = graph_of({1: [50], **{other: [50, 60, BIG] for other in (2, 3, 4)}})
    graph.identify([1], [BIG])

    assert [found.account for found in graph.suggest(1, 5, [50, BIG, -1])] == [60]


def test_liked_authors_are_suggested_with_or_without_a_graph():
    graph = graph_of({1: [50], **{other: [50, 60, 61] for other in (2, 3, 4)}})

    found = graph.suggest(1, 3, [61, 70, 70, 71])

    assert [(s.account, s.follows, s.liked) for s in found] == [(61, 3, 1), (60, 3, 0), (70, 0, 2)]
    assert [s.account for s in graph.suggest(1, 1, [61])] == [61]
    assert [s.account for s in graph.suggest(404, 3, [71, 70, 70])] == [70, 71]
    assert graph.suggest(1, 0, [70]) == []


def test_the_most_followed_accounts_are_passed_over_when_steps_run_out(monkeypatch):
    crowd = {other: [50, 60] for other in range(100, 120)}
    graph = graph_of({1: [50, 51], **crowd, **{other: [51, 61] for other in (2, 3, 4)}})
    assert [found.account for found in graph.suggest(1, 5)] == [60, 61]

    monkeypatch.setattr(prediction, "MAX_STEPS", 4)
    assert [found.account for found in graph.suggest(1, 5)] == [61]


def test_shared_connections_count_follows_between_the_two():
    graph = graph_of({1: [2, 50, 51], 2: [1, 50], 3: [50, 51, 52], 4: [53]})

    shared = graph.shared_connections(
        index(graph, 1, 404), np.tile(index(graph, 2, 3, 4, 404), (2, 1))
    )

    assert shared.tolist() == [[3, 2, 0, 0], [0, 0, 0, 0]]


def test_empty_and_unknown_input_is_ordinary_and_bad_input_changes_nothing():
    graph = FollowGraph(IdIndex())
    for change in graph.follow, graph.unfollow, graph.identify:
        change([], [])
    graph.unfollow([1], [2])
    graph.forget([1])
    with pytest.raises(ValueError, match="equally long"):
        graph.follow([1], [2, 3])
    with pytest.raises(ValueError, match="followed"):
        graph.follow([1, 1], [2, -3])

    assert (graph.followed(1).tolist(), graph.suggest(1, 3), graph.version) == ([], [], 0)


def test_held_out_follows_are_found_more_often_than_by_popularity():
    community = generate(members=200, days=1)
    followers, followed = community.accounts[community.follows.members], community.follows.accounts

    trial = evaluate(followers, followed, top=5)

    hidden = set(zip(*trial.held_out, strict=True))
    kept = set(zip(followers, followed, strict=True)) - hidden
    listed = {
        name: {(m, account) for m, row in zip(trial.members, lists, strict=True) for account in row}
        for name, lists in trial.lists.items()
    }
    assert len(hidden) == pytest.approx(0.2 * len(followers), rel=0.1)
    assert not {(account, member) for member, account in hidden} & kept
    assert not any(pairs & kept for pairs in listed.values())
    assert len(listed["tweetrate"] & hidden) > 1.5 * len(listed["most-followed"] & hidden)


def test_too_few_follows_to_evaluate():
    with pytest.raises(ValueError, match="too few follows"):
        evaluate(np.array([1]), np.array([2]))
