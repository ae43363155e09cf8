"""Adding a mute, written as people type it."""

import re
from urllib.parse import unquote

from recommender import terms
from tweetrate.base.values import parse_handle, storable
from tweetrate.feed.models import Mute, TermKind
from tweetrate.feed.pasting import X_HOST
from tweetrate.feed.taste import Term

MAX_MUTES = 1000
_LONGEST = 255

_QUOTED = re.compile(r"[\"“„«](.+)[\"”“»]")
_ON_X = re.compile(rf"(?:https?://)?{X_HOST}/(?:hashtag/(?P<tag>[^/?#]+)|@?(?P<handle>\w+)).*")
_X_PAGES = {"i", "home", "search", "explore", "intent"}
_ADDRESS = re.compile(
    r"https?://\S+|site:(?P<site>\S+)|(?:\*\.)?(?P<bare>(?:[\w-]+\.)+[^\W\d]{2,}(?:[/?:]\S*)?)"
)


def mute_parse(typed: str) -> Term:
    """Raises ValueError, with a sentence for the member."""
    text = " ".join(terms.fold(storable(typed)).split())
    if quoted := _QUOTED.fullmatch(text):
        term = Term(TermKind.WORD, quoted[1].strip())
    elif page := _ON_X.fullmatch(text):
        if page["handle"] in _X_PAGES:
            raise ValueError("That address names no author. Type the handle, as in @name.")
        return mute_parse(f"#{unquote(page['tag'])}" if page["tag"] else f"@{page['handle']}")
    elif text.startswith("@"):
        term = Term(TermKind.AUTHOR, parse_handle(text))
    elif text.startswith("#"):
        if terms.extract(text) != [text]:
            raise ValueError("A hashtag is one word with a letter in it, as in #cycling.")
        term = Term.parse(text)
    elif address := _ADDRESS.fullmatch(text):
        host = address["site"] or address["bare"]
        found = terms.extract(f"https://{host}" if host else text)
        if not found or not found[0].startswith("site:"):
            raise ValueError("That link does not tell its site. Type the site, as in example.com.")
        term = Term.parse(found[0])
    else:
        term = Term(TermKind.WORD, text)
    if not 0 < len(term.text) <= _LONGEST:
        raise ValueError(f"Type what to mute, in up to {_LONGEST} characters.")
    return term


def mute_add(member_id: int, typed: str) -> tuple[Term, bool]:
    """The mute, and whether it is new. Raises ValueError."""
    term = mute_parse(typed)
    mutes = Mute.objects.filter(member=member_id)
    if mutes.exclude(kind=term.kind, text=term.text).count() >= MAX_MUTES:
        raise ValueError(f"A member may have up to {MAX_MUTES:,} mutes. Remove one first.")
    return term, mutes.get_or_create(member_id=member_id, kind=term.kind, text=term.text)[1]


def mute_remove(member_id: int, kind: str, text: str) -> None:
    Mute.objects.filter(member=member_id, kind=storable(kind), text=storable(text)).delete()
