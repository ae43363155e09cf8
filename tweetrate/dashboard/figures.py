"""What the dashboard shows, from the tallies and a few small tables."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from recommender import Reason
from tweetrate.base.clock import DAY, from_us, now_us
from tweetrate.dashboard.charts import Bars, Columns, count, count_up_to, percent, seconds
from tweetrate.dashboard.columns import time_text
from tweetrate.dashboard.diagnosis import SLOW_ENGINE_SECONDS
from tweetrate.dashboard.models import Day, HalfHour, Tally
from tweetrate.dashboard.tallies import DAYS_KEPT, HALF_HOUR, HALF_HOURS_KEPT, sources_sum
from tweetrate.feed.lag import engine_lag_seconds
from tweetrate.feed.models import RankingModel
from tweetrate.moderation.models import Report

_MOST_REPORTS_COUNTED = 1000
_SOURCES: dict[int, str] = {
    Reason.COMMUNITY: "The community",
    Reason.NEIGHBORS: "Neighbours",
    Reason.FOLLOWED: "Followed members",
    Reason.TASTE: "Own taste",
}


def dashboard_figures() -> dict[str, Any]:
    now, lag = now_us(), engine_lag_seconds()
    tally, stored = Tally.objects.first() or Tally(), Day.objects.in_bulk()
    numbers = range(now // DAY - DAYS_KEPT + 1, now // DAY + 1)
    days = [stored.get(number) or Day(number) for number in numbers]
    shares = [day.personal_lists / day.lists if day.lists else None for day in days]
    share = next((share for share in reversed(shares) if share is not None), None)
    this_week = reduce(or_, (day.active_bits for day in days[-7:]))
    tiles = {
        "Members": count(tally.members),
        "Active in 7 days": count(this_week.bit_count()),
        "Votes today": count(days[-1].votes),
        "Personal feeds": "–" if share is None else percent(share),
    }
    waiting = Report.objects.filter(outcome=Report.Outcome.OPEN)[:_MOST_REPORTS_COUNTED].count()
    return {
        "tallied": time_text(tally.tallied_us),
        "engine_is_slow": lag > SLOW_ENGINE_SECONDS,
        "open_reports": count_up_to(waiting, _MOST_REPORTS_COUNTED),
        "tiles": {**(tiles if tally.tallied_us else {}), "Engine lag": seconds(lag)},
        "charts": [
            *_daily_charts(days, shares),
            *_engine_charts(now),
            _sources_chart(days, tally),
            _model_chart(),
            _versions_chart(tally),
        ],
    }


def _daily_charts(days: Sequence[Day], shares: Sequence[float | None]) -> list[Columns]:
    dates = [f"{from_us(day.number * DAY):%d %b}".lstrip("0") for day in days]
    votes, active = [day.votes for day in days], [day.active_bits.bit_count() for day in days]
    about_votes = "Likes and dislikes cast, without those from archives."
    about_shares = "Of those active in the week before, whose list is more than the community's."
    return [
        Columns("Votes a day", about_votes, dates, {"Votes": votes}, count, 2),
        Columns("Active members", "Those who voted or read.", dates, {"Members": active}, count, 2),
        Columns("Share with a personal feed", about_shares, dates, {"Share": shares}, percent, 1),
    ]


def _engine_charts(now: int) -> list[Columns]:
    numbers = range(now // HALF_HOUR - HALF_HOURS_KEPT + 1, now // HALF_HOUR + 1)
    times = [f"{from_us(number * HALF_HOUR):%a %H:%M}" for number in numbers]
    stored = HalfHour.objects.in_bulk()
    lag, compare, recommend = (
        [getattr(stored.get(number), f"{name}_seconds", None) for number in numbers]
        for name in ("lag", "compare", "recommend")
    )
    about_lag = "The age of the oldest vote not yet in the lists: each half hour's worst sample."
    about_tasks = "One run on the slowest worker: each half hour's worst sample."
    tasks = {"Compare": compare, "Recommend": recommend}
    return [
        Columns("Engine lag", about_lag, times, {"Lag": lag}, seconds, 1),
        Columns("Task times", about_tasks, times, tasks, seconds, 0.01),
    ]


def _sources_chart(days: Sequence[Day], tally: Tally) -> Bars:
    sources = sources_sum([*tally.unsettled, *(row for day in days for row in day.sources)])
    return Bars(
        "Like rate by source",
        f"Of the recommendations shown in {DAYS_KEPT} days, those liked within about an hour.",
        [
            (_SOURCES[reason], liked / shown, f"{liked / shown:.1%} of {shown:,}")
            for reason, shown, liked in sources
        ],
        "Nobody has read a recommendation yet.",
    )


def _model_chart() -> Bars:
    """The three scores of one run, as only those were measured on the same votes."""
    runs = RankingModel.objects.defer("data").order_by("pk")
    run, scores = runs.exclude(formula_score=None).last(), {}
    caption = "How well each ranks the latest likes, which it did not learn from."
    if run and run.adopted:
        scores = {"Current model": run.score, "Fixed formula": run.formula_score}
    elif run:
        current = run.current_score if runs.filter(adopted=True).exists() else None
        formula = "Fixed formula, in use" if current is None else "Fixed formula"
        scores = {"Current model": current, formula: run.formula_score, "Not adopted": run.score}
    return Bars(
        "Model against the fixed formula",
        f"{caption} Measured on {run.learned_at:%Y-%m-%d}." if run else caption,
        [(label, score, f"{score:.3f}") for label, score in scores.items() if score is not None],
        "No model has been measured yet, so the fixed formula ranks.",
    )


def _versions_chart(tally: Tally) -> Bars:
    return Bars(
        "Extension versions",
        "Members, by the version that they last used.",
        [(version, members, count(members)) for version, members in tally.versions],
        "Nobody has connected the extension yet.",
    )
