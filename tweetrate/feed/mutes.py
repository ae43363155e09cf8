"""A member's mutes, which beat any score."""

from dataclasses import dataclass

from recommender import terms
from tweetrate.base import sql
from tweetrate.feed.models import TermKind


@dataclass(frozen=True)
class Mutes:
    texts: dict[str, set[str]]

    @classmethod
    def of(cls, member_id: int) -> "Mutes | None":
        found = sql.rows("SELECT kind, text FROM feed_mute WHERE member_id = %s", [member_id])
        if not found:
            return None
        return cls({kind: {text for k, text in found if k == kind} for kind in TermKind.values})

    def match(self, author: str, text: str, hashtags: list[str], links: list[str]) -> bool:
        if author in self.texts[TermKind.AUTHOR]:
            return True
        whole = " ".join([text, *(f"#{tag}" for tag in hashtags), *links])
        folded = terms.fold(whole)
        # Looking for the mere letters first spares nearly every tweet the exact, slower tests.
        tags, domains, phrases = (
            [one for one in self.texts[kind] if one.partition(" ")[0] in folded]
            for kind in (TermKind.HASHTAG, TermKind.DOMAIN, TermKind.WORD)
        )
        found = terms.extract(whole) if tags or domains else []
        hosts = [f".{term.removeprefix('site:')}" for term in found if term.startswith("site:")]
        return (
            any(f"#{tag}" in found for tag in tags)
            or any(host.endswith(f".{domain}") for domain in domains for host in hosts)
            or any(terms.has_phrase(text, phrase) for phrase in phrases)
        )
