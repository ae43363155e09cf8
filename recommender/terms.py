"""The words, hashtags and link domains of a text, in any script.

The extension mirrors this file, so every pattern here also reads as a JavaScript regular
expression with the `u` flag. tests/vectors/terms.json holds the cases that both must pass.
"""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import parse_qsl, urlencode

import regex

LONGEST_WORD = 40
SHORTENER = "t.co"
TRACKING = ("utm_", "fbclid", "gclid", "igsh", "mc_cid", "mc_eid", "ref_src", "smid")
STOP_WORDS = frozenset(
    """
    about after all also am amp an and any are as at be because been but by can could did didn do
    does doesn don for from get got had has have he her here him his how if in into is isn it its
    just like ll me more my no not now of on one only or our out over re rt she so some than that
    the their them then there these they this to too up us ve very via was we were what when where
    which who why will with would you your
    al che con da das de del della dem den der des di du ein eine el em en es est et il ist la las
    le les lo los mit na nicht non os para pas per por pour que qui se um un una und une zu
    から した して する です では には ます
    """.split()  # noqa: SIM905
)

# Scripts without spaces: kana runs are about a word long, and the others are cut into pairs.
_KATAKANA = r"\p{Script=Katakana}ー"
_HIRAGANA = r"\p{Script=Hiragana}"
_HAN = r"\p{Script=Han}"
_SOUTHEAST = r"\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}"
UNSPACED = _KATAKANA + _HIRAGANA + _HAN + _SOUTHEAST
_LETTER = r"[\p{L}\p{M}\p{N}_]"
_SPACED = rf"(?:(?![{UNSPACED}]){_LETTER})"
_LINK = rf"https?://(?:[a-z0-9._~%:+-]{{1,64}}@)?(?<host>(?:{_SPACED}|[.-])+)[!-~]*"

_TOKENS = regex.compile(
    rf"{_LINK}"
    rf"|(?<!{_SPACED})@[a-z0-9_]+"
    rf"|(?<!{_SPACED})#(?<tag>{_LETTER}+)"
    rf"|(?<word>{_SPACED}+|[{_KATAKANA}]+|[{_HIRAGANA}]+)"
    rf"|(?<run>[{_HAN}]+|(?:(?={_LETTER})[{_SOUTHEAST}])+)"
)
_LINKS = regex.compile(_LINK, regex.IGNORECASE)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_HAS_LETTER = regex.compile(r"\p{L}")
_CHARACTERS = regex.compile(r"\P{M}\p{M}*")
_BLANKS = regex.compile(r"[\p{Z}\p{Cc}]+")
_IS_SPACED = regex.compile(_SPACED)


def extract(text: str) -> list[str]:
    """The text's distinct terms, in order: `word`, `#hashtag` and `site:example.com`."""
    tokens = _TOKENS.finditer(fold(text))
    return list(dict.fromkeys(term for token in tokens for term in _terms(token)))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the text, links aside, holds the phrase as whole words, whatever the case.

    A script without spaces marks no word's end, so there the phrase may lie anywhere.
    """
    text = _BLANKS.sub(" ", _LINKS.sub(" ", fold(text)))
    phrase = _BLANKS.sub(" ", fold(phrase)).strip(" ")
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        if not _inside_word(text, start) and not _inside_word(text, start + len(phrase)):
            return True
        start = text.find(phrase, start + 1)
    return False


def links(text: str) -> list[str]:
    """The text's links as written, without the punctuation of the sentence around them."""
    return [link[0].rstrip(".,;:!?)]\"'") for link in _LINKS.finditer(text)]


def link_key(link: str) -> str:
    """Equal for links to one page, whatever their scheme, fragment and campaign tags."""
    address, _, query = link.partition("://")[2].partition("#")[0].partition("?")
    host, _, path = address.partition("/")
    pairs = parse_qsl(query, keep_blank_values=True)
    kept = urlencode(
        sorted(pair for pair in pairs if not pair[0].startswith(TRACKING)), errors="replace"
    )
    return f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}?{kept}"


def fold(text: str) -> str:
    """The text in plain, lower-case letters, without invisible characters."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()


def _terms(token: regex.Match[str]) -> Iterator[str]:
    if word := token["word"]:
        if 2 <= len(word) <= LONGEST_WORD and word not in STOP_WORDS and _HAS_LETTER.search(word):
            yield word
    elif tag := token["tag"]:
        if _HAS_LETTER.search(tag):
            yield f"#{tag}"
    elif run := token["run"]:
        characters = _CHARACTERS.findall(run)
        yield from characters if len(characters) == 1 else map("".join, pairwise(characters))
    elif host := token["host"]:
        host = host.rstrip(".-").removeprefix("www.")
        if "." in host and host != SHORTENER:
            yield f"site:{host}"


def _inside_word(text: str, place: int) -> bool:
    return 0 < place < len(text) and all(map(_IS_SPACED.match, text[place - 1 : place + 1]))
