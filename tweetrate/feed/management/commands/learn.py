import os
from typing import Any

from tweetrate.base.commands import DatabaseCommand
from tweetrate.feed.learning import model_learn


class Command(DatabaseCommand):
    help = "Fit a ranking model now. It takes over if it beats the one in use on the latest votes."

    def handle(self, **options: Any) -> None:
        os.nice(10)
        run = model_learn()
        outcome = "The new model takes over" if run.adopted else "No better model was found"
        self.stdout.write(f"{outcome}, after {run.seconds:.0f} s on {run.votes:,} votes.")
