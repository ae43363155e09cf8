"""What staff type into a list's search box."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Q

from tweetrate.accounts.models import Account, Member
from tweetrate.base.values import MAX_ID
from tweetrate.feed.pasting import tweets_named

MAX_WORDS = 8

_NUMBER = re.compile(r"[0-9]{1,19}")
_HINTS = {
    "member": "member:NAME",
    "tweet": "a tweet's id or link",
    "account": "@handle, account:X-ID",
}


@dataclass
class Search:
    """The keys of what was named, by kind, and the other words. All must match."""

    keys: dict[str, list[int]] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str, kinds: Collection[str], has_text: bool) -> "Search":
        search = cls()
        for typed in text.split()[:MAX_WORDS]:
            kind, name = _classify(typed, kinds, has_text)
            if kind:
                found = _keys(kind, name)
                search.keys[kind] = [key for key in search.keys.get(kind, found) if key in found]
            else:
                search.words.append(name)
        return search

    @property
    def member_id(self) -> int | None:
        return next(iter(self.keys.get("member", ())), None)


def search_hint(kinds: Collection[str], text: str) -> str:
    return f"Search by {', '.join([*filter(None, [text]), *(_HINTS[kind] for kind in kinds)])}."


def _classify(typed: str, kinds: Collection[str], has_text: bool) -> tuple[str, str]:
    """(kind, name), where the kind of a plain word is ""."""
    prefix, colon, rest = typed.partition(":")
    if colon and prefix in kinds:
        return prefix, rest
    if "tweet" in kinds and (linked := tweets_named(typed)):
        return "tweet", str(min(linked))
    if "account" in kinds and typed.startswith("@"):
        return "account", typed
    if _NUMBER.fullmatch(typed):
        # Where words are searched too, a short number is more likely a part of them.
        for kind in ("tweet", "account"):
            if kind in kinds and (len(typed) > 4 or not has_text):
                return kind, typed
    return ("" if has_text else next(iter(kinds))), typed


def _keys(kind: str, name: str) -> list[int]:
    ids = [int(name)] if _NUMBER.fullmatch(name) and int(name) <= MAX_ID else []
    if kind == "tweet":
        return ids
    if kind == "account":
        handles = [name.removeprefix("@").lower()] if name.strip("@") else []
        accounts = Account.objects.filter(Q(x_id__in=ids) | Q(handle__in=handles))
        return list(accounts.values_list("pk", flat=True))
    members = Member.objects.values_list("pk", flat=True)
    return list(members.filter(username=name) or members.filter(username__iexact=name)[:1])
