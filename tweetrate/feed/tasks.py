"""Every task here is safe to run twice, to overlap and to be killed: pending work is in rows."""

from functools import cache

from django.conf import settings

from recommender.rehearsal import rehearsal
from tweetrate.base.clock import now_us
from tweetrate.base.models import Change
from tweetrate.base.processes import Child
from tweetrate.celery import ENGINE_QUEUES, app, every
from tweetrate.feed.keeper import LONGEST_SLEEP_US, Keeper
from tweetrate.feed.learning import learning_is_due
from tweetrate.feed.library.upkeep import Librarian
from tweetrate.feed.models import Progress
from tweetrate.ratings.models import Rating


@cache
def keeper(share: int) -> Keeper:
    return Keeper(share, settings.ENGINE_WORKERS)


@app.task
def compare(share: int) -> None:
    keeper(share).compare()
    recommend(share)


_rehearsal = rehearsal(settings.ENGINE_CONFIG)


@app.task
def recommend(share: int) -> None:
    keeper(share).recommend()
    for _ in _rehearsal:
        if Rating.objects.filter(tick=None).exists():
            break


for _share, _queue in enumerate(ENGINE_QUEUES):
    app.add_periodic_task(
        settings.COMPARE_SECONDS,
        compare.s(_share),
        name=f"compare {_share}",
        queue=_queue,
        expires=max(settings.COMPARE_SECONDS, 5),
    )


_learners: list[Child] = []


@every(seconds=60)
def learn() -> None:
    """Daily, and sooner while the votes are doubling.

    In a process of its own, it holds up no import, and gives its memory back.
    """
    _learners[:] = [child for child in _learners if child.process.poll() is None]
    if not _learners and learning_is_due():
        _learners.append(Child("learn"))


_librarian = Librarian()


@every(seconds=10)
def index_libraries() -> None:
    _librarian.sweep()


@every(seconds=3600)
def prune_changes() -> None:
    Progress.objects.filter(share__gte=settings.ENGINE_WORKERS).delete()
    done = min(Progress.objects.values_list("tick", flat=True), default=0)
    Change.objects.filter(tick__lte=done, stored_us__lt=now_us() - 2 * LONGEST_SLEEP_US).delete()
