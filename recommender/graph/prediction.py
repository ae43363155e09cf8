"""Link prediction: which accounts a member is likely to follow next.

Every method gives some other members a voice, and scores an account by the voices that follow it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Indices, best_by_id, leading
from recommender.graph.edges import Reach
from recommender.graph.network import Network

# These bound a member's cost, however large the graph. An account that nearly everybody follows
# says the least about who is alike and costs the most, so it is the first to be passed over.
MAX_STEPS = 20_000
MAX_VOICES = 100
LONG_PATH_WEIGHT = 0.05
FOLLOWED_BONUS = 0.3

Method = Callable[[Network, Indices, int], Reach]
"""Takes one member's index, as an array, and the fewest voices that must follow an account."""


def common_neighbors(network: Network, member: Indices, least: int) -> Reach:
    """How many of the members whom I follow follow it."""
    followed = network.followed_members(member)[1]
    return network.following.reach(followed, np.ones(len(followed)), least)


def jaccard(network: Network, member: Indices, least: int) -> Reach:
    """Common neighbours, as a share of all whom I follow and all who follow it."""
    reach = common_neighbors(network, member, least)
    either = network.following.degrees(member) + network.followers.degrees(reach.nodes)
    return reach._replace(weights=reach.counts / (either - reach.counts))


def adamic_adar(network: Network, member: Indices, least: int) -> Reach:
    """Common neighbours, each counting less the more accounts they follow."""
    followed = network.followed_members(member)[1]
    return network.following.reach(followed, _selectiveness(network, followed), least)


def short_paths(network: Network, member: Indices, least: int) -> Reach:
    """Katz's index, cut short: paths me → member → it, and me → account ← member → it."""
    peers, followed = _peers(network, member), network.followed_members(member)[1]
    voices = np.concatenate([peers.nodes, followed])
    weights = np.concatenate([LONG_PATH_WEIGHT * peers.counts, np.ones(len(followed))])
    return _hear(network, voices, weights, least)


def blend(network: Network, member: Indices, least: int) -> Reach:
    """Short paths, with each voice weighted by the squared cosine of its follows and mine.

    A member whom I follow gets a bonus, by Adamic and Adar's weight.
    """
    peers, followed = _peers(network, member), network.followed_members(member)[1]
    sizes = network.following.degrees(peers.nodes) * network.following.degrees(member)
    voices = np.concatenate([peers.nodes, followed])
    bonus = FOLLOWED_BONUS * _selectiveness(network, followed)
    return _hear(network, voices, np.concatenate([peers.weights**2 / sizes, bonus]), least)


METHODS: dict[str, Method] = {
    "common-neighbors": common_neighbors,
    "jaccard": jaccard,
    "adamic-adar": adamic_adar,
    "paths": short_paths,
}


def _selectiveness(network: Network, members: Indices) -> NDArray[np.float64]:
    # A common neighbour's degree takes in the edge from me, and must be above 1.
    return 1 / np.log(np.maximum(network.following.degrees(members) + 1, 2))


def _peers(network: Network, member: Indices) -> Reach:
    """The other members who follow what I follow, and how much of it."""
    accounts = network.following.of(member)[1]
    crowds = network.followers.degrees(accounts)
    order = np.lexsort((network.accounts.ids[accounts], crowds))
    accounts = accounts[order[np.cumsum(crowds[order]) - crowds[order] < MAX_STEPS]]
    peers = network.followers.reach(accounts, np.ones(len(accounts)))
    # Many more than get a voice, because the methods do not rank them by this count alone.
    peers = peers.where(leading(peers.counts, 5 * MAX_VOICES))
    return peers.where(peers.nodes != member)


def _hear(network: Network, voices: Indices, weights: NDArray[np.floating], least: int) -> Reach:
    """What the strongest voices follow. A member who is listed twice is still one voice."""
    voices, places = np.unique(voices, return_inverse=True)
    weights = np.bincount(places, weights).astype(np.float32)
    strongest = best_by_id(weights, network.members.ids[voices], MAX_VOICES)
    return network.following.reach(voices[strongest], weights[strongest], least)
