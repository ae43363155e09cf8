from django.contrib import admin
from django.urls import include, path

from tweetrate import api
from tweetrate.operations import health

urlpatterns = [
    path(api.PREFIX, include(api)),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", health.metrics, name="metrics"),
    path("", include("tweetrate.feed.urls")),
    path("", include("tweetrate.accounts.urls")),
    path("", include("tweetrate.moderation.urls")),
    path("", include("tweetrate.ownership.urls")),
    path("admin/", admin.site.urls),
]
