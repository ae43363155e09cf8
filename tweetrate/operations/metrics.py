"""Prometheus metrics. They come from the database, so every web process gives the same."""

from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tweetrate.accounts.activity import READING_US
from tweetrate.accounts.models import Activity, Member
from tweetrate.base.clock import DAY, MINUTE, now_us
from tweetrate.feed.lag import engine_lag_seconds
from tweetrate.feed.models import Progress, RankingModel

_WORKER_METRICS = {
    "tick": "The tick that the worker has finished.",
    "compare_seconds": "Time that compare took, the last time there was work.",
    "recommend_seconds": "Time that recommend took, the last time there was work.",
    "lists_written": "Members' lists written, the last time there was work.",
}


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tweetrate_{name}", meaning, value)


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        now = now_us()
        yield _gauge("engine_lag_seconds", "Age of the oldest waiting vote.", engine_lag_seconds())
        yield _gauge(
            "members", "Members who may vote.", Member.objects.filter(is_active=True).count()
        )
        for name, meaning, span_us in (
            ("members_reading", "Members who read or voted in the last five minutes.", READING_US),
            ("members_active", "Members who read or voted in the last day.", DAY),
        ):
            yield _gauge(
                name, meaning, Activity.objects.filter(active_us__gt=now - span_us).count()
            )
        voting = Activity.objects.filter(
            active_us__gt=now - MINUTE, last_stored_us__gt=now - MINUTE
        )
        yield _gauge("members_voting", "Members who voted in the last minute.", voting.count())
        workers = list(Progress.objects.all())
        for field, meaning in _WORKER_METRICS.items():
            family = GaugeMetricFamily(f"tweetrate_worker_{field}", meaning, labels=["share"])
            for worker in workers:
                family.add_metric([str(worker.share)], getattr(worker, field))
            yield family
        model = RankingModel.objects.filter(adopted=True).defer("data").order_by("pk").last()
        if model and model.score is not None and model.formula_score is not None:
            yield _gauge("model_score", "The ranking model's score when it took over.", model.score)
            yield _gauge(
                "formula_score", "The fixed formula's, on the same votes.", model.formula_score
            )
