import csv
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from tweetrate.base import sql
from tweetrate.base.clock import SECOND
from tweetrate.base.commands import DatabaseCommand
from tweetrate.ratings.models import Rating


class Command(DatabaseCommand):
    help = "Write the shared votes as user,item,rating,timestamp, for `tweetrate simulate`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="members appear in it by number, not by name")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise CommandError(f"Cannot make {file}: {error.strerror}.") from None
        with file.open("w", newline="") as opened:
            table = csv.writer(opened, lineterminator="\n")
            table.writerow(["user", "item", "rating", "timestamp"])
            for span in sql.key_ranges(Rating):
                votes = sql.rows(
                    f"""SELECT r.member_id, r.tweet_id, r.value, r.voted_us / {SECOND}
                        FROM ratings_rating r JOIN accounts_member m ON m.id = r.member_id
                        WHERE r.id BETWEEN %s AND %s AND r.value != 0
                          AND r.reach = {Rating.Reach.SHARED} AND m.suspended_at IS NULL""",
                    span,
                )
                table.writerows(votes)
