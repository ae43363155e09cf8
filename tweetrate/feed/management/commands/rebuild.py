import uuid
from typing import Any

from tweetrate.base import sql
from tweetrate.base.commands import DatabaseCommand
from tweetrate.base.models import Clock
from tweetrate.base.ticks import next_tick
from tweetrate.feed.keeper import Keeper
from tweetrate.ratings.likes import likes_recount
from tweetrate.ratings.models import Tweet


class Command(DatabaseCommand):
    help = "Remake every like count, neighbourhood and list from the votes. The server may be up."

    def handle(self, **options: Any) -> None:
        for span in sql.key_ranges(Tweet):
            likes_recount(Tweet.objects.filter(pk__range=span).values_list("pk", flat=True))
        with next_tick():
            Clock.objects.update(epoch=uuid.uuid4())
        self.stdout.write(f"Rebuilt the lists of {Keeper(0, 1).rewrite_all()} members.")
