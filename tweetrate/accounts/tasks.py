from tweetrate.accounts.attempts import WINDOW_US
from tweetrate.accounts.models import FailedSignIn
from tweetrate.base.clock import now_us
from tweetrate.celery import every


@every(seconds=600)
def prune_failed_sign_ins() -> None:
    old = FailedSignIn.objects.filter(tried_us__lt=now_us() - WINDOW_US)
    if old.exists():
        old.delete()
