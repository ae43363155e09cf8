import time
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from recommender.simulator.files import UTF8, FileError, VoteFile, read_votes
from tweetrate.base import sql
from tweetrate.base.commands import DatabaseCommand
from tweetrate.base.indexes import unindexed
from tweetrate.base.values import storable
from tweetrate.ratings.bulk import Ints, ratings_load
from tweetrate.ratings.datasets import DatasetError, has_real_votes, members_add, tweets_add
from tweetrate.ratings.likes import likes_recount
from tweetrate.ratings.models import Rating

_REJECTIONS_LISTED = 10
_LONGEST_NAME = 120
_LARGE = 100_000


class Command(DatabaseCommand):
    help = (
        "Load rows of user, item, rating and time. User 7 becomes member user7; items are public."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--shift-to-now", action="store_true", help="move all times so that the last is now"
        )
        parser.add_argument(
            "--merge", action="store_true", help="load it even beside real members' votes"
        )
        parser.add_argument(
            "--like-from", type=float, metavar="GRADE", help="the lowest rating that is a like"
        )
        order = parser.add_mutually_exclusive_group()
        for flag, day_first in (("--day-first", True), ("--month-first", False)):
            meaning = f"01/02/2024 is in {'February' if day_first else 'January'}"
            order.add_argument(
                flag, dest="day_first", action="store_const", const=day_first, help=meaning
            )
        parser.add_argument("--encoding", default=UTF8, help="if the file is not UTF-8")

    def handle(self, *, file: Path, shift_to_now: bool, merge: bool, **options: Any) -> None:
        if not merge and has_real_votes():
            raise CommandError(
                "This database holds real members' votes, and the file's would shape their feeds. "
                "Set TWEETRATE_DATA_DIR to another folder, or pass --merge."
            )
        try:
            reading = {name: options[name] for name in ("like_from", "day_first", "encoding")}
            votes = read_votes(file, **reading)
            users, places = np.unique(votes.users, return_inverse=True)
            members = members_add([_member_name(user, votes) for user in users.tolist()])
        except (FileError, DatasetError) as error:
            raise CommandError(str(error)) from None
        seconds = votes.times
        if shift_to_now or not votes.timed:
            seconds = seconds + (int(time.time()) - seconds.max())
        tweets = np.unique(votes.items).tolist()
        tweets_add(tweets, votes.item_names)
        added = _ratings_add(votes, members[places], seconds)
        sql.statistics_refresh()
        likes_recount(tweets)
        self._report(votes, added)

    def _report(self, votes: VoteFile, added: int) -> None:
        for line, cause in votes.rejected[:_REJECTIONS_LISTED]:
            self.stderr.write(f"Line {line}: {cause}")
        for note in votes.notes:
            self.stdout.write(note)
        self.stdout.write(f"{votes.rule} {votes.like_share:.1%} are likes.")
        repeated, rejected = len(votes.users) - added, len(votes.rejected)
        self.stdout.write(f"{added} added, {repeated} repeated, {rejected} rejected.")


def _ratings_add(votes: VoteFile, members: Ints, seconds: Ints) -> int:
    """A member's export tells which of its votes must recommend nothing to others."""
    reaches = {
        Rating.Reach.SHARED: ~(votes.archived | votes.protected),
        Rating.Reach.ARCHIVE: votes.archived,
        Rating.Reach.PROTECTED: votes.protected,
    }
    columns = (members, votes.items, votes.values, seconds)
    # With no votes yet, there is no feed to keep waiting.
    at_once = len(votes) >= _LARGE and not Rating.objects.exists()
    with unindexed([Rating]) if at_once else nullcontext():
        return sum(
            ratings_load(*(column[rows] for column in columns), reach=reach)
            for reach, rows in reaches.items()
        )


def _member_name(user: int, votes: VoteFile) -> str:
    name = votes.user_names.get(user, str(user))
    if len(name) > _LONGEST_NAME or name != storable(name):
        name = str(user)
    return f"user{name}" if name.isdigit() else f"user-{name}"
