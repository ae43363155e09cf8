"""Who follows whom."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Ids, Indices, grown, integers, require_same_length, within
from recommender.graph.edges import Edges
from recommender.ids import IdIndex


class Network:
    """Members follow accounts, and some accounts are members' own.

    Members are numbered by the index that the votes use. `version` counts the changes.
    """

    def __init__(self, members: IdIndex) -> None:
        self.members, self.accounts = members, IdIndex()
        self.version = 0
        self._following, self._followers = Edges(), Edges()
        self._claims = np.zeros(0, np.int64)
        self._owners = self._selves = np.zeros(0, np.int32)
        self._owners_are_stale = False

    @property
    def following(self) -> Edges:
        """From members to accounts."""
        self._following.resize(len(self.members), len(self.accounts))
        return self._following

    @property
    def followers(self) -> Edges:
        """From accounts to members."""
        self._followers.resize(len(self.accounts), len(self.members))
        return self._followers

    def follow(self, members: ArrayLike, followed: ArrayLike) -> None:
        members, followed = within("members", members, 0), within("followed", followed, 0)
        require_same_length(members=members, followed=followed)
        known = len(self.accounts)
        sources, targets = self.members.add(members), self.accounts.add(followed)
        self.following.add(sources, targets)
        self.followers.add(targets, sources)
        self._owners_are_stale |= len(self.accounts) > known
        self.version += bool(len(members))

    def unfollow(self, members: ArrayLike, followed: ArrayLike) -> None:
        members, followed = integers("members", members), integers("followed", followed)
        require_same_length(members=members, followed=followed)
        sources, targets = self.members.find(members), self.accounts.find(followed)
        known = (sources >= 0) & (targets >= 0)
        self._remove(sources[known], targets[known])

    def identify(self, members: ArrayLike, accounts: ArrayLike) -> None:
        """Say which account is each member's. Until then, and after -1, it is their own id."""
        members, accounts = within("members", members, 0), within("accounts", accounts, -1)
        require_same_length(members=members, accounts=accounts)
        self._claim(self.members.add(members), accounts)

    def forget(self, members: ArrayLike) -> None:
        """Drop these members' follows and identity. Who follows them is other members' data."""
        found = self.members.find(integers("members", members))
        found = np.unique(found[found >= 0])
        self._claim(found, np.full(len(found), -1))
        sources, targets = self.following.of(found)
        if len(sources):
            self._remove(sources, targets)
            self.following.pack()
            self.followers.pack()

    def followed(self, member: int) -> Ids:
        """The ids of the accounts that a member follows, ascending."""
        found = self.members.find(integers("member", [member]))
        return np.sort(self.accounts.ids[self.following.of(found[found >= 0])[1]])

    def account_of(self, members: ArrayLike) -> Ids:
        members = integers("members", members)
        found = self.members.find(members)
        claimed = (found >= 0) & (found < len(self._claims))
        claims = np.full(len(members), -1)
        claims[claimed] = self._claims[found[claimed]]
        return np.where(claims >= 0, claims, members)

    def followed_members(self, members: Indices) -> tuple[Ids, Indices]:
        """Whom each member follows, as indices by ascending id: others[starts[n]:starts[n + 1]]."""
        self._match_owners()
        asked = np.flatnonzero(members >= 0)
        sources, targets = self.following.of(members[asked])
        rows = np.repeat(asked, self.following.degrees(members[asked]))
        others = self._owners[targets]
        kept = (others >= 0) & (others != sources)
        rows, others = rows[kept], others[kept]
        starts = np.searchsorted(rows, np.arange(len(members) + 1))
        return starts, others[np.lexsort((self.members.ids[others], rows))]

    def shared_connections(self, members: Indices, others: Indices) -> Indices:
        """For each member and each of their `others`, (members, n): the accounts that both follow,
        plus one for each of the two who follows the other."""
        self._match_owners()
        members, others = np.ascontiguousarray(members), np.ascontiguousarray(others)
        return self.following.overlaps(members, others, self._selves)

    def _remove(self, sources: Indices, targets: Indices) -> None:
        if len(sources):
            self.following.remove(sources, targets)
            self.followers.remove(targets, sources)
            self.version += 1

    def _claim(self, members: Indices, accounts: Ids) -> None:
        self._claims = grown(self._claims, len(self.members), -1)
        if (self._claims[members] != accounts).any():
            self._claims[members] = accounts
            self._owners_are_stale = True
            self.version += 1

    def _match_owners(self) -> None:
        """An account is one member's: a claim beats an equal id, and then the lowest id wins."""
        count = len(self.members)
        if len(self._selves) == count and not self._owners_are_stale:
            return
        self._claims = grown(self._claims, count, -1)
        self._owners = grown(self._owners, len(self.accounts), -1)
        self._owners[self._selves[self._selves >= 0]] = -1
        claims, ids = self._claims[:count], self.members.ids
        accounts = self.accounts.find(np.where(claims >= 0, claims, ids))
        contenders = np.flatnonzero(accounts >= 0)
        self._owners[accounts[contenders]] = contenders
        if (self._owners[accounts[contenders]] != contenders).any():
            contenders = contenders[np.lexsort((ids[contenders], claims[contenders] < 0))]
            contenders = contenders[np.unique(accounts[contenders], return_index=True)[1]]
            self._owners[accounts[contenders]] = contenders
        self._selves = np.full(count, -1, np.int32)
        self._selves[contenders] = accounts[contenders]
        self._owners_are_stale = False
