"""Fitting the ranking model, apart from the engine workers so that compare never waits."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record, clock_read
from tweetrate.feed.models import RankingModel
from tweetrate.feed.replica import Replica
from tweetrate.ratings.models import Rating

_RUNS_KEPT = 90
# A young community should not wait a day for a model once its votes have doubled past this.
_FEW_VOTES = 1000


def learning_is_due() -> bool:
    last = RankingModel.objects.defer("data").order_by("pk").last()
    new = Rating.objects.filter(tick__gt=last.tick if last else 0)
    if last is None or abs(timezone.now() - last.learned_at) > timedelta(days=1):
        return new.exists()
    doubled = max(last.votes, _FEW_VOTES)
    return last.tick < clock_read().tick and new[:doubled].count() == doubled


def model_learn() -> RankingModel:
    """Fit a model on all votes. It takes over only if it beats the one in use on the latest."""
    began = time.perf_counter()
    # Written first, so that a run which kills its worker is not started again every minute.
    run = RankingModel.objects.create(
        votes=Rating.objects.count(), adopted=False, seconds=0, tick=clock_read().tick
    )
    engine = Replica().engine
    report = engine.learn()
    run.score, run.current_score = report.score, report.current_score
    run.formula_score, run.adopted = report.formula_score, report.adopted
    run.seconds = time.perf_counter() - began
    with transaction.atomic():
        if report.adopted:
            RankingModel.objects.exclude(data="").update(data="")
            run.data = engine.export_model() or ""
            changes_record(Change.Kind.MODEL)
        run.save()
        RankingModel.objects.filter(pk__lte=run.pk - _RUNS_KEPT, data="").delete()
    return run
