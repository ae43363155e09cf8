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
    text = _plain(_whole_text(card))
    spaced = _spaced(text)
    words = {*spaced, *(word[1:] for word in spaced if word[0] in "#@"), *_facts(card)}
    # A script without spaces is found by its pairs of characters, the last of which is single.
    return words.union(run[place : place + 2] for run in _runs(text) for place in range(len(run)))


def query_words(query: str) -> set[str]:
    text = _plain(_FROM.sub(" ", query))
    pairs = (run[place : place + 2] for run in _runs(text) for place in range(max(len(run) - 1, 1)))
    return {*_spaced(text), *pairs, *map(_by, _FROM.findall(query))}


def card_matches(card: Card, wanted: set[str]) -> bool:
    # Most tweets lack the very letters, which is far quicker to see than their words are to cut.
    letters = " ".join([_plain(_whole_text(card)), *_facts(card)])
    if not all(word in letters for word in wanted):
        return False
    held = "\n" + "\n".join(card_words(card))
    return all(f"\n{word}" in held for word in wanted)


def _whole_text(card: Card) -> str:
    tags = (f"#{tag}" for tag in card.hashtags)
    return " ".join([card.text, f"@{card.author_handle}", card.author_name, *tags, *card.links])


def _facts(card: Card) -> list[str]:
    facts = {
        HAS_PICTURE: card.pictures,
        HAS_LINK: card.links or "://" in card.text,
        HAS_NO_TEXT: card.is_bare,
        _by(card.author_handle): card.author_handle,
    }
    return [word for word, holds in facts.items() if holds]


def _by(handle: str) -> str:
    return f":{handle.lower()}@"


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFD", terms.fold(text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart))


def _spaced(text: str) -> list[str]:
    return [word[:_LONGEST] for word in _WORD.findall(text)]


def _runs(text: str) -> list[str]:
    """Emoji, and stretches of a script without spaces."""
    return [] if text.isascii() else _RUN.findall(text)
