from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from tweetrate.accounts.models import Link
from tweetrate.celery import every
from tweetrate.operations.broker import broker_prune


@every(seconds=600)
def prune() -> None:
    call_command("clearsessions")
    Link.objects.filter(expires_at__lt=timezone.now()).delete()
    if not settings.REDIS_URL:
        broker_prune()


if settings.DEMO:
    from tweetrate.operations.demo import demo_play

    every(seconds=5)(demo_play)
