"""What load balancers and monitors ask."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tweetrate.accounts.models import Token
from tweetrate.feed.lag import engine_lag_seconds
from tweetrate.operations.metrics import Metrics

LONGEST_LAG_SECONDS = 60

View = Callable[[HttpRequest], HttpResponse]


def _probe(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Error:
            return JsonResponse({"status": "the database is not available"}, status=503)

    return login_not_required(never_cache(answer))


def _for_monitors(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        sent, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
        if (token and constant_time_compare(sent, f"Bearer {token}")) or request.user.is_staff:
            return view(request)
        detail = {"detail": "Send TWEETRATE_METRICS_TOKEN as a bearer token."}
        return JsonResponse(detail, status=401, headers={"WWW-Authenticate": "Bearer"})

    return _probe(guarded)


@_probe
def healthz(request: HttpRequest) -> HttpResponse:
    """200 once the server can take votes, which needs only the database."""
    Token.objects.exists()
    return JsonResponse({"status": "ok"})


@_for_monitors
def readyz(request: HttpRequest) -> HttpResponse:
    """200 while votes also reach the feeds in good time."""
    lag = round(engine_lag_seconds(), 1)
    ready = lag <= LONGEST_LAG_SECONDS
    answer = {"status": "ok" if ready else "the engine is behind", "engine_lag_seconds": lag}
    return JsonResponse(answer, status=200 if ready else 503)


@_for_monitors
def metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(Metrics()), content_type=CONTENT_TYPE_LATEST)
