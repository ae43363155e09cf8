"""Sent text is a claim. Its sender always sees it; others see what most members agree on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction

from tweetrate.accounts.profiles import account_for
from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.ratings.agreement import COLUMNS, Camp, Wording, agreed_wording
from tweetrate.ratings.details import Details, digest
from tweetrate.ratings.models import Claim, Embed, Tweet, Visibility

Accounts = dict[tuple[int | None, str], tuple[int, bool] | None]


def accounts_named(claims: Iterable[Details]) -> Accounts:
    """Find or add the authors and retweeters, in an order that no two requests can cross."""
    names = {
        name
        for details in claims
        for name in (
            (details.author_id, details.author_handle),
            (details.retweeter_id, details.retweeter_handle),
        )
    }
    return {name: account_for(*name) for name in sorted(names, key=str)}


def claims_store(member_id: int, sent: Mapping[int, Details], accounts: Accounts) -> dict[int, str]:
    """Keep a member's claims, by tweet id. Their tweets must be locked.

    Returns the visibility of each claim that is new or changed.
    """
    found = sql.rows(
        f"""SELECT t.id, t.version, t.removed_at IS NOT NULL,
                   c.visibility, c.version, c.text != '' OR c.pictures != ''
            FROM ratings_tweet t
            LEFT JOIN ratings_claim c ON c.tweet_id = t.id AND c.member_id = %s
            WHERE t.id IN ({sql.marks(list(sent))})""",
        [member_id, *sent],
    )
    rows, changed, unsettled = [], {}, []
    for tweet_id, shared_version, removed, held_visibility, held_version, held_content in found:
        details = sent[tweet_id]
        author, banned = accounts[details.author_id, details.author_handle] or (None, False)
        retweeter, _ = accounts[details.retweeter_id, details.retweeter_handle] or (None, False)
        if removed or banned:
            details = details.without_content()
        version = digest(details.shown)
        same = (held_visibility, held_version) == (details.visibility, version)
        if held_visibility and (same or _knows_less(details, held_visibility, held_content)):
            continue
        people = (author, retweeter, details.retweet_count)
        stamps = (version, now_us())
        rows.append((member_id, tweet_id, details.visibility, *details.shown, *people, *stamps))
        changed[tweet_id] = details.visibility
        # A first claim for the leading version changes nothing: a viral tweet costs no recount.
        agrees = details.visibility != Visibility.PROTECTED and version == shared_version
        # Nor does a private claim that names no author, as all of an archive's are.
        private = details.visibility == Visibility.UNKNOWN and author is None
        if held_visibility or not (agrees or private):
            unsettled.append(tweet_id)
    names = f"{COLUMNS}, sent_us"
    conflict = f"(member_id, tweet_id) {sql.overwrite(names)}"
    sql.insert(Claim, f"member_id, tweet_id, {names}", rows, conflict)
    tweets_settle(unsettled)
    return changed


def _knows_less(details: Details, held_visibility: str, held_content: bool) -> bool:
    if details.visibility == Visibility.PROTECTED:
        return False
    if details.visibility == Visibility.UNKNOWN and held_visibility != Visibility.UNKNOWN:
        return held_content or held_visibility == Visibility.PROTECTED
    return held_content and not details.has_content


def verdict_set(tweet_ids: Iterable[int], verdict: str) -> None:
    """Staff's word on whether these tweets are public. An empty one leaves it to members and X."""
    for batch in sql.batches(sorted(tweet_ids)):
        with transaction.atomic():
            Tweet.objects.filter(pk__in=batch).update(
                verdict=verdict,
                verdict_us=now_us() if verdict else 0,
                verdict_by_staff=bool(verdict),
            )
            tweets_settle(batch)


def tweets_settle(tweet_ids: Iterable[int]) -> None:
    """Work out anew what others may see of these tweets. Call it in a transaction."""
    for batch in sql.batches(sorted(tweet_ids)):
        tweets = sql.rows(
            f"""SELECT id, verdict, verdict_us, imported, removed_at IS NULL, {COLUMNS}
                FROM ratings_tweet
                WHERE id IN ({sql.marks(batch)}) ORDER BY id {sql.for_update()}""",
            batch,
        )
        camps = _camps_read(batch)
        embeds = _embeds_read([t[0] for t in tweets if t[1] == Tweet.Verdict.PUBLIC and t[4]])
        changed = []
        for tweet_id, verdict, verdict_us, imported, _, *columns in tweets:
            held = Wording(*columns)
            agreed = agreed_wording(camps[tweet_id], embeds.get(tweet_id), verdict, verdict_us)
            from_data_set = imported and held.visibility == Visibility.PUBLIC and not held.version
            if agreed != held and not (from_data_set and agreed.visibility == Visibility.UNKNOWN):
                changed.append((tweet_id, *agreed))
        sql.insert(Tweet, f"id, {COLUMNS}", changed, f"(id) {sql.overwrite(COLUMNS)}")
        changes_record(Change.Kind.TWEET, [row[0] for row in changed])


def _camps_read(tweet_ids: Sequence[int]) -> dict[int, list[Camp]]:
    found = sql.rows(
        f"""SELECT g.tweet_id, g.members, g.first_us, g.last_us, g.author, {COLUMNS}
            FROM (SELECT c.tweet_id, COUNT(*) AS members, MIN(c.sent_us) AS first_us,
                         MAX(c.sent_us) AS last_us, MAX(c.author_id) AS author, MIN(c.id) AS id
                  FROM ratings_claim c JOIN accounts_member m ON m.id = c.member_id
                  WHERE c.tweet_id IN ({sql.marks(tweet_ids)}) AND m.suspended_at IS NULL
                  GROUP BY c.tweet_id, c.visibility, c.version) g
            JOIN ratings_claim one ON one.id = g.id
            ORDER BY g.members DESC, g.first_us, g.id""",
        tweet_ids,
    )
    camps = defaultdict(list)
    for tweet_id, members, first_us, last_us, author, *columns in found:
        camps[tweet_id].append(Camp(members, first_us, last_us, author, Wording(*columns)))
    return camps


def _embeds_read(tweet_ids: Sequence[int]) -> dict[int, Wording]:
    if not tweet_ids:
        return {}
    embeds = Embed.objects.filter(pk__in=tweet_ids, visibility=Visibility.PUBLIC)
    return {key: Wording(*rest) for key, *rest in embeds.values_list("pk", *Wording._fields)}
