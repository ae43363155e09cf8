"""Writing the engine's lists into their rows. A row refuses a write from an older tick."""

import dataclasses
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db import models, transaction

from recommender import Ranking, Reason
from tweetrate.accounts.models import Account, Member
from tweetrate.base import sql
from tweetrate.base.clock import DAY, SECOND
from tweetrate.feed.models import CommunityList, Neighborhood, Score, Taste
from tweetrate.feed.packing import community_ranking, neighbors_pack, ranking_pack
from tweetrate.feed.replica import ACCOUNT_BASE, Replica, ints
from tweetrate.ratings.models import FRESH_US

LIST_LENGTH = 200
_ACCOUNTS_SUGGESTED = 30
_AUTHOR = "author:"


def lists_write(
    replica: Replica, now_us: int, revisions: Mapping[int, int], with_taste: Collection[int]
) -> None:
    """Rewrite the rows of the members in `revisions`, and the taste of some among them."""
    engine, tick, members = replica.engine, replica.tick, list(revisions)
    seen = _seen_lately(members, now_us)
    liked_since = (now_us - FRESH_US) // SECOND
    rankings = engine.rank(ints(members), LIST_LENGTH, liked_since=liked_since, exclude=seen)
    tastes = {member: engine.taste(member) for member in members if member in with_taste}
    spell = _speller(
        *(ranking.terms for ranking in rankings),
        *([term for term, _ in taste] for taste in tastes.values()),
    )
    neighborhoods = [
        (one, tick, neighbors_pack(*neighbors))
        for one, neighbors in zip(members, engine.neighbors_of(members), strict=True)
    ]
    scores = [
        (one, tick, revisions[one], now_us, _is_personal(ranking), _spelled_pack(ranking, spell))
        for one, ranking in zip(members, rankings, strict=True)
    ]
    profiles = [
        (one, tick, _terms_json(taste, spell), _accounts_json(replica, one))
        for one, taste in tastes.items()
    ]
    with transaction.atomic():
        # Some may have been deleted since the tick.
        left = set(Member.objects.filter(pk__in=members).values_list("pk", flat=True))
        for model, names, rows in (
            (Neighborhood, "entries", neighborhoods),
            (Score, "revision, computed_us, personal, entries", scores),
            (Taste, "terms, accounts", profiles),
        ):
            _rows_write(model, "member_id", names, [row for row in rows if row[0] in left])


def community_list_write(replica: Replica, now_us: int) -> None:
    ranking = replica.engine.community(LIST_LENGTH, liked_since=(now_us - FRESH_US) // SECOND)
    row = (CommunityList.Name.NOW.value, replica.tick, ranking_pack(ranking))
    _rows_write(CommunityList, "name", "entries", [row])


def top_lists_write(replica: Replica, now_us: int) -> None:
    """Rewrite the top list of the day and that of the week, if they have changed."""
    for name, days in ((CommunityList.Name.DAY, 1), (CommunityList.Name.WEEK, 7)):
        top = replica.engine.most_liked(LIST_LENGTH, (now_us - days * DAY) // SECOND)
        entries = ranking_pack(community_ranking(*top))
        if not CommunityList.objects.filter(name=name, entries=entries).exists():
            _rows_write(CommunityList, "name", "entries", [(name.value, replica.tick, entries)])


def _rows_write(model: type[models.Model], key: str, names: str, rows: Sequence[Any]) -> None:
    conflict = f"({key}) {sql.overwrite(f'tick, {names}')} WHERE excluded.tick >= old.tick"
    sql.insert(model, f"{key}, tick, {names}", rows, conflict)


def _seen_lately(members: list[int], now_us: int) -> list[Any]:
    """These would only take up room in a list. The selector still catches one seen long ago."""
    viewers, tweets = sql.columns(
        f"""SELECT member_id, tweet_id FROM feed_seen
            WHERE member_id IN ({sql.marks(members)}) AND seen_us > %s""",
        [*members, now_us - 2 * FRESH_US],
    )
    return [tweets[viewers == member] for member in members]


def _is_personal(ranking: Ranking) -> bool:
    return bool((ranking.reasons != Reason.COMMUNITY).any())


def _speller(*groups: Iterable[str]) -> Callable[[str], str]:
    """Turns the engine's `author:ID` into `@handle`, or into "" where the handle is unknown."""
    authors = {term for terms in groups for term in terms if term.startswith(_AUTHOR)}
    spelled = dict.fromkeys(authors, "")
    keys = [int(term.removeprefix(_AUTHOR)) - ACCOUNT_BASE for term in authors]
    for batch in sql.batches(keys):
        named = Account.objects.filter(pk__in=batch).exclude(handle="").values_list("pk", "handle")
        spelled.update((f"{_AUTHOR}{ACCOUNT_BASE + key}", f"@{handle}") for key, handle in named)
    return lambda term: spelled.get(term, term)


def _spelled_pack(ranking: Ranking, spell: Callable[[str], str]) -> bytes:
    return ranking_pack(dataclasses.replace(ranking, terms=list(map(spell, ranking.terms))))


def _terms_json(taste: list[tuple[str, float]], spell: Callable[[str], str]) -> str:
    return json.dumps(
        [[spell(term), round(float(weight), 3)] for term, weight in taste if spell(term)]
    )


def _accounts_json(replica: Replica, member: int) -> str:
    suggestions = replica.engine.accounts_to_follow(member, _ACCOUNTS_SUGGESTED)
    return json.dumps(
        [
            [int(account - ACCOUNT_BASE), round(float(score), 3), int(follows), int(liked)]
            for account, score, follows, liked in suggestions
        ]
    )
