from django.conf import settings

from tweetrate.celery import every
from tweetrate.ratings.checks import checks_run, daily_checks_queue

if settings.OEMBED:
    every(seconds=5)(checks_run)
    every(seconds=600)(daily_checks_queue)
