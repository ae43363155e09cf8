"""Which of the versions of a tweet others may see: what members agree on, within what X said."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from tweetrate.ratings.details import digest
from tweetrate.ratings.models import Tweet, Visibility

# X wraps every link in t.co, and pages show them unwrapped or cut, so links are only counted.
_LINK = re.compile(r"(?:https?://[!-~]+|\b[\w-]{1,63}\.[a-z]{2}[!-~]*)…?", re.ASCII)
# A page leaves out the names that open a reply.
_ADDRESSEES = re.compile(r"^(?:@\w+\s+)+", re.ASCII)
_UNSEEN = re.compile(r"[\s\u200b\ufe0f]+")


class Wording(NamedTuple):
    """The columns of a `Version`."""

    visibility: str
    text: str = ""
    author_handle: str = ""
    author_name: str = ""
    hashtags: str = ""
    links: str = ""
    pictures: str = ""
    quoted_id: int | None = None
    author_id: int | None = None
    retweeter_id: int | None = None
    retweet_count: int | None = None
    version: int = 0

    def stamped(self) -> "Wording":
        """With the digest that a claim of these words has."""
        return self._replace(version=digest(self[1:8]))


COLUMNS = ", ".join(Wording._fields)


class Camp(NamedTuple):
    """The members who sent the same version."""

    members: int
    first_us: int
    last_us: int
    author_id: int | None
    wording: Wording


def agreed_wording(
    camps: Sequence[Camp], embed: Wording | None, verdict: str, verdict_us: int
) -> Wording:
    """`camps` come largest first, then earliest first."""
    author = next((camp.author_id for camp in camps if camp.author_id is not None), None)
    doubted = any(
        camp.wording.visibility == Visibility.PROTECTED and camp.last_us > verdict_us
        for camp in camps
    )
    if doubted or verdict == Tweet.Verdict.HIDDEN:
        return Wording(Visibility.PROTECTED.value, author_id=author)
    public = [camp for camp in camps if camp.wording.visibility == Visibility.PUBLIC]
    if embed:
        return _checked(public, embed)
    return _leading(public) if public else Wording(Visibility.UNKNOWN.value, author_id=author)


def _leading(camps: Sequence[Camp]) -> Wording:
    """The text that most members sent, the earliest on a tie; then the rest likewise."""

    def standing(camp: Camp) -> tuple[bool, int, int]:
        alike = [other for other in camps if other.wording.text == camp.wording.text]
        return (
            bool(camp.wording.text or camp.wording.pictures),
            sum(other.members for other in alike),
            -min(other.first_us for other in alike),
        )

    return max(camps, key=standing).wording


def _checked(camps: Sequence[Camp], embed: Wording) -> Wording:
    """A true claim is kept, as it knows more than X tells: pictures, links, a long text's end."""
    if whole := [camp for camp in camps if _is_whole(camp.wording.text, embed.text)]:
        wording = _leading(whole)
    elif begun := [camp for camp in camps if _is_beginning(camp.wording.text, embed.text)]:
        wording = _leading(begun)._replace(text=embed.text)
    else:
        return embed
    if wording.author_handle.lower() != embed.author_handle.lower():
        wording = wording._replace(author_handle=embed.author_handle, author_id=embed.author_id)
    if not (wording.text or wording.pictures):
        wording = wording._replace(text=embed.text)
    return wording._replace(author_name=embed.author_name).stamped()


def _is_whole(claimed: str, told: str) -> bool:
    ours, theirs = _words(claimed), _words(told)
    if _may_be_cut(told) and len(ours) > len(theirs) and ours.startswith(theirs.rstrip("…")):
        return True
    return ours == theirs and _adds_no_link(claimed, told)


def _is_beginning(claimed: str, told: str) -> bool:
    ours = _words(claimed).rstrip("…")
    return bool(ours) and _words(told).startswith(ours) and _adds_no_link(claimed, told)


def _may_be_cut(told: str) -> bool:
    """oEmbed gives a long tweet's first 280 units or so. X counts most non-Latin signs twice."""
    units = sum(1 + (ord(sign) > 0x10FF) for sign in told)
    return units >= (140 if _words(told).endswith("…") else 250)


def _adds_no_link(claimed: str, told: str) -> bool:
    return len(_LINK.findall(claimed)) <= len(_LINK.findall(told))


def _words(text: str) -> str:
    bare = _LINK.sub("", _ADDRESSEES.sub("", text))
    return unicodedata.normalize("NFC", _UNSEEN.sub("", bare))
