from tweetrate.celery import every
from tweetrate.dashboard.tallies import tallies_update


@every(seconds=15)
def tally() -> None:
    tallies_update()
