"""What the engine learned about a member, less what they have since removed or muted."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from tweetrate.accounts.models import Account, Member
from tweetrate.accounts.profiles import profile_changed
from tweetrate.base.values import storable
from tweetrate.feed.models import IgnoredTerm, Mute, Taste, TermKind

_MARKS = {TermKind.AUTHOR: "@", TermKind.HASHTAG: "#", TermKind.DOMAIN: "site:", TermKind.WORD: ""}


class Term(NamedTuple):
    kind: str
    text: str

    @classmethod
    def parse(cls, spelled: str) -> "Term":
        kind, mark = next(pair for pair in _MARKS.items() if spelled.startswith(pair[1]))
        return cls(kind, spelled.removeprefix(mark))

    @property
    def spelled(self) -> str:
        """As `Taste` and `IgnoredTerm` hold it."""
        return _MARKS[TermKind(self.kind)] + self.text

    @property
    def label(self) -> str:
        return self.text if self.kind == TermKind.DOMAIN else self.spelled


@dataclass(frozen=True)
class Profile:
    # Strongest first.
    weights: dict[Term, float]
    mutes: list[Term]
    removed: list[Term]


@dataclass(frozen=True)
class Suggestion:
    account: Account
    follows: int
    liked: int


def profile_of(member_id: int) -> Profile:
    learned = Taste.objects.filter(pk=member_id).values_list("terms", flat=True).first() or []
    mutes = Mute.objects.filter(member=member_id).order_by("kind", "text")
    muted = [Term(*row) for row in mutes.values_list("kind", "text")]
    ignored = IgnoredTerm.objects.filter(member=member_id).order_by("term")
    removed = [Term.parse(spelled) for spelled in ignored.values_list("term", flat=True)]
    weights = {Term.parse(spelled): weight for spelled, weight in learned}
    for term in (*muted, *removed):
        weights.pop(term, None)
    return Profile(weights, muted, removed)


@transaction.atomic
def term_remove(member_id: int, spelled: str) -> bool:
    """False unless the term is in the member's taste."""
    if Term.parse(spelled) not in profile_of(member_id).weights:
        return False
    profile_changed(member_id)
    IgnoredTerm.objects.get_or_create(member_id=member_id, term=spelled)
    return True


@transaction.atomic
def term_restore(member_id: int, spelled: str) -> None:
    profile_changed(member_id)
    IgnoredTerm.objects.filter(member=member_id, term=storable(spelled)).delete()


def accounts_to_follow(member: Member) -> list[Suggestion]:
    stored = Taste.objects.filter(pk=member.pk).values_list("accounts", flat=True).first() or []
    # An account may have two rows: one known by its id, and one by its handle alone.
    known = Account.objects.filter(
        Q(pk__in=member.follows.values("followed")) | Q(pk=member.x_account_id or 0)
    )
    muted = member.mutes.filter(kind=TermKind.AUTHOR)
    accounts = (
        Account.objects.filter(removed_at=None)
        .exclude(pk__in=known)
        .exclude(handle__in=known.exclude(handle="").values("handle"))
        .exclude(handle__in=muted.values("text"))
        .in_bulk([row[0] for row in stored])
    )
    return [
        Suggestion(accounts[key], follows, liked)
        for key, _, follows, liked in stored
        if key in accounts
    ]
