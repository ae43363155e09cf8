"""The calls under /api/v1/, and the short way to them."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from tweetrate.accounts.api import FollowsView, MeView, TokenView
from tweetrate.accounts.authentication import bearer_secret
from tweetrate.feed.api import FeedView, SeenView, TasteView
from tweetrate.ratings.api import VotesView

Handler = Callable[[HttpRequest], HttpResponse]

PREFIX = "api/v1/"
_CALLS = {
    "votes": VotesView.as_view(),
    "feed": FeedView.as_view(),
    "seen": SeenView.as_view(),
    "taste": TasteView.as_view(),
    "me": MeView.as_view(),
    "follows": FollowsView.as_view(),
    "token": TokenView.as_view(),
}

app_name = "api"
urlpatterns = [
    *(path(name, view, name=name) for name, view in _CALLS.items()),
    path("schema", SpectacularAPIView.as_view(), name="schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
]


def token_shortcut(get_response: Handler) -> Handler:
    """Middleware that answers a call with a token itself.

    The middleware after it deals with cookies and pages, and would cost more than most calls do.
    """
    views = {f"/{PREFIX}{name}": view for name, view in _CALLS.items()}

    def answer(request: HttpRequest) -> HttpResponse:
        view = views.get(request.path_info)
        if view and bearer_secret(request) is not None:
            return view(request).render()
        return get_response(request)

    return answer
