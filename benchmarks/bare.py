"""The ceiling for HTTP: DRF with a token, no middleware, one table, on TweetRate's own server.

Run as `python -m benchmarks.bare PORT`, in an install's environment.
"""

import sys
from typing import Any

import django
from django.conf import settings

from tweetrate import settings as product

settings.configure(
    SECRET_KEY=product.SECRET_KEY,
    DATABASES=product.DATABASES,
    WEB_WORKERS=product.WEB_WORKERS,
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "rest_framework.authtoken",
    ],
    REST_FRAMEWORK={
        "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    },
)
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.urls import path  # noqa: E402
from rest_framework.authtoken.models import Token  # noqa: E402
from rest_framework.decorators import api_view  # noqa: E402
from rest_framework.response import Response  # noqa: E402

from tweetrate.operations.web import web_serve  # noqa: E402

MEMBERS = 1000


class Vote(models.Model):  # noqa: DJ008
    member = models.BigIntegerField()
    tweet = models.BigIntegerField()
    value = models.SmallIntegerField()

    class Meta:
        app_label = "bare"
        unique_together = [("member", "tweet")]


@api_view(["POST"])
def upsert(request: Any) -> Response:
    [sent] = request.data["votes"]
    vote = Vote(member=request.user.pk, tweet=int(sent["tweet_id"]), value=sent["value"])
    Vote.objects.bulk_create(
        [vote], update_conflicts=True, update_fields=["value"], unique_fields=["member", "tweet"]
    )
    return Response({"status": "stored"})


@api_view(["GET"])
def read(request: Any) -> Response:
    votes = Vote.objects.filter(member=request.user.pk).order_by("tweet")
    return Response({"results": list(votes.values("tweet", "value")[:20])})


urlpatterns = [path("api/v1/votes", upsert), path("api/v1/feed", read)]


def _tables_make() -> None:
    """Member n has the token `n`, and 20 votes."""
    with connection.schema_editor() as editor:
        for model in (User, Token, Vote):
            editor.create_model(model)
    users = User.objects.bulk_create(User(username=str(n)) for n in range(MEMBERS))
    Token.objects.bulk_create(Token(user=user, key=user.username) for user in users)
    Vote.objects.bulk_create(Vote(member=u.pk, tweet=n, value=1) for u in users for n in range(20))
    connection.close()


if __name__ == "__main__":
    _tables_make()
    web_serve(get_wsgi_application, "127.0.0.1", int(sys.argv[1]))
