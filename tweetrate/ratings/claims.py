"""Sent text is a claim. Its sender always sees it; others see what most members agree on."""

from collections.abc import Iterable, Mapping
from typing import Any

from tweetrate.accounts.profiles import account_for
from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.ratings.details import Details, digest
from tweetrate.ratings.models import Claim, Tweet, Visibility

_SHOWN = "text, author_handle, author_name, hashtags, links, pictures, quoted_id"
_VERSION = f"visibility, {_SHOWN}, author_id, retweeter_id, retweet_count, version"
_BARE = ("", "", "", "", "", "", None)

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
        stamps = (version, digest(details.text), now_us())
        rows.append((member_id, tweet_id, details.visibility, *details.shown, *people, *stamps))
        changed[tweet_id] = details.visibility
        # A first claim for the leading version changes nothing: a viral tweet costs no recount.
        agrees = details.visibility != Visibility.PROTECTED and version == shared_version
        if held_visibility or not agrees:
            unsettled.append(tweet_id)
    names = f"{_VERSION}, text_digest, sent_us"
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


def tweets_settle(tweet_ids: Iterable[int]) -> None:
    """Work out anew what others may see of these tweets. Call it in a transaction."""
    for batch in sql.batches(sorted(tweet_ids)):
        tweets = sql.rows(
            f"""SELECT id, verdict, verdict_us, imported, {_VERSION} FROM ratings_tweet
                WHERE id IN ({sql.marks(batch)}) ORDER BY id {sql.for_update()}""",
            batch,
        )
        changed = []
        for tweet_id, verdict, verdict_us, imported, *held in tweets:
            version = _agreed_version(tweet_id, verdict, verdict_us)
            keeps_data_sets_text = imported and version[0] == Visibility.UNKNOWN
            if version != tuple(held) and not keeps_data_sets_text:
                changed.append((tweet_id, *version))
        sql.insert(Tweet, f"id, {_VERSION}", changed, f"(id) {sql.overwrite(_VERSION)}")
        changes_record(Change.Kind.TWEET, [row[0] for row in changed])


def _agreed_version(tweet_id: int, verdict: str, verdict_us: int) -> tuple[Any, ...]:
    """The public text that most members sent, the earliest on a tie; then the rest likewise."""
    groups = sql.rows(
        """SELECT c.visibility, c.text_digest, c.text != '' OR c.pictures != '',
                  COUNT(*), MIN(c.sent_us), MAX(c.sent_us), MIN(c.id), MAX(c.author_id)
           FROM ratings_claim c JOIN accounts_member m ON m.id = c.member_id
           WHERE c.tweet_id = %s AND m.suspended_at IS NULL
           GROUP BY 1, 2, 3, c.version ORDER BY 4 DESC, 5""",
        [tweet_id],
    )
    public = [group for group in groups if group[0] == Visibility.PUBLIC]
    doubted = any(group[0] == Visibility.PROTECTED and group[5] > verdict_us for group in groups)
    protected = doubted or verdict == Tweet.Verdict.HIDDEN
    if protected or not public:
        author = next((group[7] for group in groups if group[7] is not None), None)
        visibility = Visibility.PROTECTED if protected else Visibility.UNKNOWN
        return (visibility.value, *_BARE, author, None, None, 0)

    def standing(group: tuple[Any, ...]) -> tuple[bool, int, int]:
        alike = [other for other in public if other[1] == group[1]]
        return bool(group[2]), sum(other[3] for other in alike), -min(other[4] for other in alike)

    claim_id = max(public, key=standing)[6]
    return sql.rows(f"SELECT {_VERSION} FROM ratings_claim WHERE id = %s", [claim_id])[0]
