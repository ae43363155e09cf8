"""What a tweet can be found by. A word of a query matches any word that begins with it.

Unlike taste terms, these keep numbers, mentions and small words, and lose their accents.
"""

import re
import unicodedata

import regex

from recommender import terms
from tweetrate.feed.selectors import Card

# No word of a text holds a colon, so these cannot be forged or matched by accident.
HAS_PICTURE, HAS_LINK, HAS_NO_TEXT = ":picture", ":link", ":bare"

_LONGEST = 40
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_WORD = regex.compile(rf"[#@]?[[\p{{L}}\p{{M}}\p{{N}}]--[{terms.UNSPACED}]]+", regex.VERSION1)
_RUN = regex.compile(rf"[{terms.UNSPACED}]+|\p{{So}}")
_FROM = re.compile(r"(?<!\S)from:@?(\w+)", re.IGNORECASE)


def card_words(card: Card) -> set[str]:
    tags = (f"#{tag}" for tag in card.hashtags)
    text = " ".join([card.text, f"@{card.author_handle}", card.author_name, *tags, *card.links])
    spaced, runs = _split(text)
    words = {*spaced, *(word[1:] for word in spaced if word[0] in "#@"), _by(card.author_handle)}
    # A script without spaces is found by its pairs of characters, the last of which is single.
    words.update(run[place : place + 2] for run in runs for place in range(len(run)))
    facts = {
        HAS_PICTURE: card.pictures,
        HAS_LINK: card.links or "://" in card.text,
        HAS_NO_TEXT: card.is_bare,
    }
    return words | {word for word, holds in facts.items() if holds}


def query_words(query: str) -> set[str]:
    spaced, runs = _split(_FROM.sub(" ", query))
    pairs = (run[place : place + 2] for run in runs for place in range(max(len(run) - 1, 1)))
    return {*spaced, *pairs, *map(_by, _FROM.findall(query))}


def card_matches(card: Card, wanted: set[str]) -> bool:
    held = "\n" + "\n".join(card_words(card))
    return all(f"\n{word}" in held for word in wanted)


def _by(handle: str) -> str:
    return f":{handle.lower()}@"


def _split(text: str) -> tuple[list[str], list[str]]:
    """The words, and apart from them the emoji and the runs of scripts without spaces."""
    if text.isascii():
        return [word[:_LONGEST] for word in _WORD.findall(text.lower())], []
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", terms.fold(text).casefold()))
    text = unicodedata.normalize("NFC", plain)
    return [word[:_LONGEST] for word in _WORD.findall(text)], _RUN.findall(text)
