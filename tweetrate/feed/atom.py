"""A member's feed for their feed reader, behind a secret address."""

import secrets

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.text import Truncator

from tweetrate.accounts.models import Member
from tweetrate.accounts.tokens import digest_of
from tweetrate.base.values import storable
from tweetrate.feed.models import AtomKey
from tweetrate.feed.reading import feed_page
from tweetrate.ratings.models import tweet_url

ENTRIES = 40
_TITLE_LENGTH = 90


def atom_key_create(member: Member) -> str:
    """Returns the secret. The member's earlier one stops working."""
    secret = secrets.token_urlsafe(32)
    fields = {"digest": digest_of(secret), "created_at": timezone.now()}
    AtomKey.objects.update_or_create(member=member, defaults=fields)
    return secret


def atom_reader(secret: str) -> Member | None:
    return Member.objects.filter(atomkey__digest=digest_of(secret), is_active=True).first()


def atom_document(member: Member, site_url: str) -> str:
    feed = Atom1Feed(
        "TweetRate: for you", site_url, "", author_name="TweetRate", feed_guid=member.uuid.urn
    )
    for card in feed_page(member.pk, size=ENTRIES).cards:
        by = f"@{card.author_handle}" if card.author_handle else ""
        opening = Truncator(" ".join(card.text.split())).chars(_TITLE_LENGTH) or "A tweet on X"
        feed.add_item(
            title=storable(f"{by}: {opening}" if by else opening),
            link=card.url,
            # Readers take this as HTML, so the template has escaped the text once already.
            description=storable(render_to_string("feed/atom_entry.html", {"card": card})),
            author_name=by or None,
            # The handle in the address may be learned later, and the entry must stay the same one.
            unique_id=tweet_url(card.id),
            pubdate=card.posted_at,
            updateddate=card.posted_at or member.date_joined,
        )
    return feed.writeString("utf-8")
