"""Text as mutes and searches compare it."""

import unicodedata

import regex

UNSPACED = r"\p{Katakana}ー\p{Hiragana}\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def fold(text: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()
