"""How a tweet's parts are written on a page."""

import re
from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from recommender import terms
from tweetrate.feed.models import TermKind
from tweetrate.feed.selectors import Card
from tweetrate.feed.taste import Term

register = template.Library()

_LONGEST_PATH = 24
# Whatever stands before an @ is no part of the host, and is there to pass for one.
_LINK_PARTS = re.compile(r"https?://(?:[^/\\?#]*@)?(?:www\.)?([^/\\?#]*)(.*)", re.I | re.S)


@register.filter
def linked(text: str) -> SafeString:
    """The text, escaped, with its links live."""
    parts, start = [], 0
    for link in terms.links(text):
        place = text.index(link, start)
        parts += [escape(text[start:place]), outward_link(link)]
        start = place + len(link)
    return mark_safe("".join([*parts, escape(text[start:])]))


@register.filter
def outward_link(link: str) -> SafeString:
    if not (parts := _LINK_PARTS.fullmatch(link)):
        return escape(link)
    host, path = parts[1], parts[2].rstrip("/")
    label = host + (path if len(path) <= _LONGEST_PATH else f"{path[:_LONGEST_PATH]}…")
    return format_html('<a href="{}" target="_blank" rel="noreferrer ugc">{}</a>', link, label)


@register.filter
def further_links(card: Card) -> list[str]:
    """Those that the text does not spell out: X shortens them there."""
    return [link for link in card.links if link not in card.text]


@register.filter
def mute_choices(card: Card) -> list[Term]:
    """The tweet's author, and a few of its hashtags and sites."""
    marked_words = (word for word in card.text.split() if "#" in word or "://" in word)
    found = terms.extract(" ".join([*card.links, *marked_words]))
    marked = [Term.parse(term) for term in found if term.startswith(("#", "site:"))]
    author = [Term(TermKind.AUTHOR, card.author_handle.lower())] if card.author_handle else []
    return author + marked[:4]


@register.filter
def age(moment: datetime) -> str:
    minutes = int((timezone.now() - moment).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min" if minutes > 0 else "now"
    if minutes < 48 * 60:
        return f"{minutes // 60} h"
    return dateformat.format(moment, "j M" if moment.year == timezone.now().year else "j M Y")


@register.filter
def hue(handle: str) -> int:
    """One of the stylesheet's six colours, always the same for an author."""
    return sum(handle.lower().encode()) % 6
