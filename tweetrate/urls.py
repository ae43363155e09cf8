from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from tweetrate.accounts.api import FollowsView, MeView, TokenView
from tweetrate.feed.api import FeedView, SeenView, TasteView
from tweetrate.operations import health
from tweetrate.ratings.api import VotesView

api = [
    path("votes", VotesView.as_view(), name="votes"),
    path("feed", FeedView.as_view(), name="feed"),
    path("seen", SeenView.as_view(), name="seen"),
    path("taste", TasteView.as_view(), name="taste"),
    path("me", MeView.as_view(), name="me"),
    path("follows", FollowsView.as_view(), name="follows"),
    path("token", TokenView.as_view(), name="token"),
    path("schema", SpectacularAPIView.as_view(), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
]

urlpatterns = [
    path("api/v1/", include((api, "api"))),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", health.metrics, name="metrics"),
    path("", include("tweetrate.feed.urls")),
    path("", include("tweetrate.accounts.urls")),
    path("", include("tweetrate.accounts.devices")),
    path("", include("tweetrate.moderation.urls")),
    path("", include("tweetrate.ownership.urls")),
    path("admin/", admin.site.urls),
]
