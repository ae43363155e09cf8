"""The follow graph of a large made-up community: its memory, its updates and its suggestions."""

import argparse
import time
from collections.abc import Callable, Iterable

import numpy as np
import psutil

from recommender.arrays import Ids
from recommender.graph import FollowGraph
from recommender.ids import IdIndex

MEMBERS_PER_CIRCLE = 250
ACCOUNTS_PER_MEMBER = 20
SAMPLE = 500


def follows(members: int, each: int, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """Two thirds within a member's circle and the rest anywhere, both by Zipf's law."""
    activity = np.minimum(rng.lognormal(0, 1, members), 25)
    followers = np.repeat(np.arange(members), (activity / activity.mean() * each).astype(int))
    accounts, circles = members * ACCOUNTS_PER_MEMBER, max(members // MEMBERS_PER_CIRCLE, 1)
    near = rng.random(len(followers)) < 2 / 3
    ranks = (np.where(near, accounts // circles, accounts) ** rng.random(len(near))).astype(int)
    return followers, np.where(near, ranks * circles + followers % circles, ranks)


def milliseconds(action: Callable[[int], object], members: Iterable[int]) -> str:
    spent = []
    for member in members:
        start = time.process_time()
        action(member)
        spent.append(1000 * (time.process_time() - start))
    return f"{np.median(spent):.2f} ms median, {np.percentile(spent, 99):.2f} ms at 99%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--members", type=int, default=50_000)
    parser.add_argument("--follows", type=int, default=400, help="drawn for each, with repeats")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    warm = FollowGraph(IdIndex())
    warm.follow(*follows(100, 10, rng))
    warm.unfollow([0], warm.followed(0)[:1])
    warm.suggest(0, 10)

    followers, followed = follows(options.members, options.follows, rng)
    graph = FollowGraph(IdIndex())
    memory, start = psutil.Process().memory_info().rss, time.process_time()
    graph.follow(followers, followed)
    seconds, memory = time.process_time() - start, psutil.Process().memory_info().rss - memory
    count = graph.following.degrees(np.arange(len(graph.members), dtype=np.int32)).sum()
    sample = rng.choice(graph.members.ids, SAMPLE).tolist()

    def replace(member: int) -> None:
        accounts = graph.followed(member)
        graph.unfollow(np.full(len(accounts), member), accounts)
        graph.follow(np.full(len(accounts), member), accounts)

    table = {
        "members, accounts, follows": f"{options.members:,}, {len(graph.accounts):,}, {count:,}",
        "load": f"{seconds:.2f} s",
        "memory": f"{memory / 1e6:.0f} MB",
        "suggest ten accounts": milliseconds(lambda member: graph.suggest(member, 10), sample),
        "follow one account": milliseconds(lambda member: graph.follow([member], [999]), sample),
        "replace a member's follows": milliseconds(replace, sample),
    }
    print("CPU time, one thread")
    for name, figure in table.items():
        print(f"{name:<28}{figure}")


if __name__ == "__main__":
    main()
