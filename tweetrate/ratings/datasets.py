"""Members and tweets for a ratings file or the demo. Nobody can sign in as such a member."""

import uuid
from collections.abc import Mapping, Sequence

import numpy as np
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import connection, transaction

from tweetrate.accounts.models import Member
from tweetrate.base import sql
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.base.values import storable
from tweetrate.ratings.bulk import Ints
from tweetrate.ratings.details import MAX_TEXT
from tweetrate.ratings.models import Rating, Tweet, Visibility, posted_us_of


class DatasetError(Exception):
    pass


def has_real_votes() -> bool:
    return Rating.objects.filter(member__in=Member.objects.filter(imported=False)).exists()


@transaction.atomic
def members_add(names: Sequence[str]) -> Ints:
    """The keys of the imported members with these names, adding those who are new."""
    # One member's prepared row serves as the pattern: `bulk_create` is far slower.
    pattern = Member(password=UNUSABLE_PASSWORD_PREFIX, imported=True)
    fields = [f for f in Member._meta.concrete_fields if f.name not in ("id", "username", "uuid")]
    alike = [
        field.get_db_prep_save(field.value_from_object(pattern), connection) for field in fields
    ]
    columns = ", ".join(["username", "uuid", *(field.attname for field in fields)])
    keys: dict[str, int] = {}
    for batch in sql.batches(names):
        held = Member.objects.filter(username__in=batch)
        if real := held.filter(imported=False).first():
            raise DatasetError(f"{real.username} is the name of a real member.")
        keys.update(held.values_list("username", "pk"))
        if new := [(name, uuid.uuid4().hex, *alike) for name in batch if name not in keys]:
            sql.insert(Member, columns, new, "DO NOTHING")
            keys.update(held.values_list("username", "pk"))
    return np.array([keys[name] for name in names], np.int64)


def tweets_add(tweet_ids: Sequence[int], texts: Mapping[int, str]) -> None:
    """Add the new ones among these as public tweets."""
    public = Visibility.PUBLIC.value
    for batch in sql.batches(tweet_ids, 100_000):
        rows = [
            (one, posted_us_of(one), storable(texts[one])[:MAX_TEXT] if texts else "", public, True)
            for one in batch
        ]
        with transaction.atomic():
            added = sql.insert(
                Tweet, "id, posted_us, text, visibility, imported", rows, "DO NOTHING"
            )
            if added and texts:
                changes_record(Change.Kind.TWEET, batch)
