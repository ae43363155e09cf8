"""Why a member's feed is what it is. Asking changes nothing: the member does not count as back."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count

from tweetrate.accounts.models import Member
from tweetrate.base.clock import DAY, now_us
from tweetrate.dashboard.columns import excerpt, time_text
from tweetrate.feed.lag import engine_lag_seconds
from tweetrate.feed.models import Neighborhood, Score, Taste
from tweetrate.feed.packing import neighbors_unpack
from tweetrate.feed.reading import StoredList, reason_text, stored_list
from tweetrate.feed.selectors import FRESH_US, Place, cards_for
from tweetrate.ratings.models import Rating, Tweet

SLOW_ENGINE_SECONDS = 30


class Fate(StrEnum):
    SHOWN = "in the feed"
    REMOVED = "removed or hidden"
    STALE = f"not liked for {FRESH_US // DAY} days"
    MUTED = "muted"
    VOTED = "voted on"
    SEEN = "already shown"
    OWN = "their own"


@dataclass(frozen=True)
class Entry:
    tweet_id: int
    text: str
    score: float
    reason: str
    fate: Fate


@dataclass(frozen=True)
class Neighbor:
    # None until the workers have caught up with a deletion.
    member: Member | None
    similarity: float


@dataclass(frozen=True)
class Diagnosis:
    findings: list[str]
    facts: dict[str, object]
    entries: list[Entry]
    neighbors: list[Neighbor]
    taste: list[tuple[str, float]]


def neighbors_of(member_id: int) -> list[Neighbor]:
    packed = Neighborhood.objects.filter(pk=member_id).values_list("entries", flat=True).first()
    pairs = neighbors_unpack(packed or b"").tolist()
    members = Member.objects.in_bulk([key for key, _ in pairs])
    return [Neighbor(members.get(key), similarity) for key, similarity in pairs]


def entries_of(member: Member, stored: StoredList) -> list[Entry]:
    """The selector decides each fate. This only names the first of its rules that applied."""
    ranking, tweets = stored.ranking, stored.ranking.tweets.tolist()
    allowed, unmuted, shown = (
        {card.id: card for card in cards_for(member.pk, tweets, place)}
        for place in (Place.OWN, Place.TOP, Place.FEED)
    )
    stale = Tweet.objects.filter(pk__in=tweets, last_liked_us__lte=now_us() - FRESH_US)
    rules = (
        (Fate.SHOWN, shown),
        (Fate.REMOVED, set(tweets) - set(allowed)),
        (Fate.STALE, set(stale.values_list("pk", flat=True))),
        (Fate.MUTED, set(tweets) - set(unmuted)),
        (Fate.VOTED, {key for key, card in allowed.items() if card.vote}),
        (Fate.SEEN, set(member.seen.filter(tweet__in=tweets).values_list("tweet", flat=True))),
    )
    return [
        Entry(
            key,
            excerpt(allowed[key].text) if key in allowed else "",
            float(ranking.scores[place]),
            reason_text(int(ranking.reasons[place]), ranking.terms[place]),
            next((fate for fate, keys in rules if key in keys), Fate.OWN),
        )
        for place, key in enumerate(tweets)
    ]


def diagnose(member: Member) -> Diagnosis:
    stored, neighbors = stored_list(member.pk), neighbors_of(member.pk)
    entries = entries_of(member, stored)
    kinds = member.ratings.values_list("value", "reach").annotate(count=Count("*"))
    votes = Counter({(value, reach): count for value, reach, count in kinds})
    likes = votes[1, Rating.Reach.SHARED] + votes[1, Rating.Reach.ARCHIVE]
    made_us = Score.objects.filter(pk=member.pk).values_list("computed_us", flat=True).first()
    taste = Taste.objects.filter(pk=member.pk).values_list("terms", flat=True).first() or []
    findings = [
        *_about_access(member),
        _about_entries(entries),
        _about_source(stored, made_us is not None, likes, len(neighbors)),
        *_about_freshness(stored),
    ]
    facts = {
        "Likes": votes[1, Rating.Reach.SHARED],
        "Likes from an archive": votes[1, Rating.Reach.ARCHIVE],
        "Likes of protected tweets": votes[1, Rating.Reach.PROTECTED],
        "Dislikes": sum(votes[-1, reach] for reach in Rating.Reach),
        "Follows": member.follows.count(),
        "Mutes": ", ".join(map(str, member.mutes.order_by("pk")[:100])) or "none",
        "Last read (UTC)": time_text(stored.read_us) or "never",
        "List made (UTC)": time_text(made_us) or "never",
    }
    return Diagnosis(findings, facts, entries, neighbors, taste[:15])


def _about_access(member: Member) -> list[str]:
    if member.suspended_at:
        return ["They are suspended: they cannot sign in, and the engine ignores their votes."]
    return [] if member.is_active else ["They are deactivated, and cannot sign in."]


def _about_entries(entries: list[Entry]) -> str:
    if not entries:
        return (
            "The feed is empty because its list is: the engine has found no tweet that is new to "
            f"them and that somebody liked in the last {FRESH_US // DAY} days."
        )
    fates = Counter(entry.fate for entry in entries)
    shown = fates.pop(Fate.SHOWN, 0)
    causes = ", ".join(f"{count} {fate}" for fate, count in fates.most_common())
    if not shown:
        return f"The feed is empty because all on its list is left out: {causes}."
    left_out = f" Left out: {causes}." if causes else ""
    return f"The feed has {shown} of the {len(entries)} on its list.{left_out}"


def _about_source(stored: StoredList, has_list: bool, likes: int, neighbors: int) -> str:
    if not has_list:
        return "They have no list of their own yet, so they get the community's."
    if stored.personal:
        return f"The list is personal. Likes behind it: {likes:,}. Neighbours: {neighbors}."
    if not likes:
        return "The list is not personal: they have liked nothing that could find them neighbours."
    if not neighbors:
        return "The list is not personal: nobody has lately liked enough of what they like."
    return "The list is not personal: their neighbours have lately liked nothing new to them."


def _about_freshness(stored: StoredList) -> list[str]:
    if (lag := engine_lag_seconds()) > SLOW_ENGINE_SECONDS:
        return [f"The engine is {lag:,.0f} s behind the votes. Check that its workers are running."]
    if stored.updating:
        return ["A new list is due. It is made within seconds when they next read or vote."]
    return []
