"""What tweets say: their terms, authors and links, in public or to one member alone."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recommender import terms
from recommender.arrays import Ids, Indices, grown

AUTHOR, LABEL, WORD = range(3)
# A long post is judged by its author, hashtags, links and opening words.
TERMS_KEPT = 40
CHARACTERS_READ = 2_000


class Documents(NamedTuple):
    """Several tweets' term numbers in one array, with the place of the tweet that each is from."""

    terms: Indices
    places: Ids
    sizes: Ids


class _Waiting(NamedTuple):
    text: bytes
    author: int


class Vocabulary:
    """Numbers the terms in use. One that no text uses any more is forgotten."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}
        self.kinds = np.zeros(0, np.int8)
        self.lengths = np.zeros(0, np.int8)
        self._uses: list[int] = []
        self._free: list[int] = []

    def pack(self, names: Iterable[str]) -> bytes:
        numbers = array("i")
        for name in names:
            number = self.numbers[name] if name in self.numbers else self._add(name)
            self._uses[number] += 1
            numbers.append(number)
        return numbers.tobytes()

    def release(self, packed: bytes) -> None:
        for number in array("i", packed):
            self._uses[number] -= 1
            if not self._uses[number]:
                del self.numbers[self.names[number]]
                self.names[number] = ""
                self._free.append(number)

    def _add(self, name: str) -> int:
        if not self._free:
            self._free.append(len(self.names))
            self.names.append("")
            self._uses.append(0)
            self.kinds = grown(self.kinds, len(self.names))
            self.lengths = grown(self.lengths, len(self.names))
        number = self.numbers[name] = self._free.pop()
        self.names[number] = name
        self.kinds[number] = _kind(name)
        # In bytes, since a character of a larger script says more than a Latin letter.
        self.lengths[number] = min(len(name.encode()), 127)
        return number


class Content:
    """Takes tweets and members by index.

    A text waits as UTF-8 until its terms are asked for: most never are, and finding them all would
    take a large server minutes at each start. From then on it is the bytes of their numbers.
    """

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.authors = np.zeros(0, np.int64)
        self.described = np.zeros(0, bool)
        self.ignored: dict[int, frozenset[str]] = {}
        self._public = np.zeros(0, object)
        self._waiting = np.zeros(0, bool)
        self._has_public = False
        self._links: dict[int, tuple[int, ...]] = {}
        self._own: dict[int, dict[int, bytes | _Waiting]] = {}

    def has_texts(self, member: int) -> bool:
        """False only if there is none that the member could read."""
        return self._has_public or member in self._own

    def cover(self, tweets: int) -> None:
        """Make the arrays reach this many tweets."""
        self.authors = grown(self.authors, tweets, -1)
        self.described, self._waiting = grown(self.described, tweets), grown(self._waiting, tweets)
        if more := len(self.described) - len(self._public):
            self._public = np.append(self._public, np.full(more, b"", object))

    def describe(self, tweets: Indices, texts: Sequence[str], authors: Ids) -> None:
        self.cover(int(tweets.max(initial=-1)) + 1)
        for tweet in np.unique(tweets[self.described[tweets] & ~self._waiting[tweets]]).tolist():
            self.vocabulary.release(self._public[tweet])
            self._links.pop(tweet, None)
        self._public[tweets] = encoded = np.array(list(map(_encoded, texts)), object)
        self.authors[tweets] = authors
        self.described[tweets] = self._waiting[tweets] = encoded.astype(bool) | (authors >= 0)
        self._has_public |= bool(self.described[tweets].any())

    def describe_own(
        self, members: Indices, tweets: Indices, texts: Sequence[str], authors: Ids
    ) -> None:
        rows = zip(members.tolist(), tweets.tolist(), texts, authors.tolist(), strict=True)
        for member, tweet, text, author in rows:
            own = self._own.setdefault(member, {})
            self._release(own.pop(tweet, b""))
            if (encoded := _encoded(text)) or author >= 0:
                own[tweet] = _Waiting(encoded, author)

    def forget(self, members: Indices) -> None:
        for member in members.tolist():
            self.ignored.pop(member, None)
            for copy in self._own.pop(member, {}).values():
                self._release(copy)

    def known(self, tweets: Indices, member: int, limit: int) -> Ids:
        """The places of the first `limit` tweets that the member can read."""
        readable = self.described[tweets]
        if own := self._own.get(member):
            readable |= np.fromiter(map(own.__contains__, tweets.tolist()), bool, len(tweets))
        return readable.nonzero()[0][:limit]

    def links(self, tweets: Indices) -> list[tuple[int, ...]]:
        """For each tweet, a key for each page that its public text links to."""
        self._read(tweets)
        return [self._links.get(tweet, ()) for tweet in tweets.tolist()]

    def documents(self, tweets: Indices, member: int = -1) -> Documents:
        """The terms of each tweet, from the member's own copy where they have one."""
        self._read(tweets)
        packed = self._public.take(tweets).tolist()
        if own := self._own.get(member):
            for tweet in own.keys() & tweets.tolist():
                if isinstance(copy := own[tweet], _Waiting):
                    own[tweet] = self._pack(copy.text.decode(), copy.author)
            packed = list(map(own.get, tweets.tolist(), packed))
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // 4
        numbers = np.frombuffer(b"".join(packed), np.int32)
        return Documents(numbers, np.arange(len(packed)).repeat(sizes), sizes)

    def authors_of(self, tweets: Indices, member: int) -> Ids:
        """Each tweet's author or -1, from the member's own copy where that names one."""
        authors = self.authors[tweets]
        if member in self._own:
            numbers, places, _ = self.documents(tweets, member)
            named = self.vocabulary.kinds[numbers] == AUTHOR
            names = (self.vocabulary.names[number] for number in numbers[named].tolist())
            authors[places[named]] = [int(name.removeprefix("author:")) for name in names]
        return authors

    def _read(self, tweets: Indices) -> None:
        for tweet in set(tweets[self._waiting[tweets]].tolist()):
            text, self._waiting[tweet] = self._public[tweet].decode(), False
            self._public[tweet] = self._pack(text, int(self.authors[tweet]))
            if "://" in text:
                self._links[tweet] = tuple(hash(terms.link_key(one)) for one in terms.links(text))

    def _pack(self, text: str, author: int) -> bytes:
        names = sorted(terms.extract(text[:CHARACTERS_READ]), key=_kind)
        if author >= 0:
            names.insert(0, f"author:{author}")
        return self.vocabulary.pack(names[:TERMS_KEPT])

    def _release(self, copy: bytes | _Waiting) -> None:
        if isinstance(copy, bytes):
            self.vocabulary.release(copy)


def _encoded(text: str) -> bytes:
    return text.strip().encode(errors="replace")


def _kind(term: str) -> int:
    if term.startswith("author:"):
        return AUTHOR
    return LABEL if term.startswith(("#", "site:")) else WORD
