from django.urls import path

from tweetrate.feed.pages import atom, library, lists, taste, welcome

urlpatterns = [
    path("", lists.feed, name="feed"),
    path("top/", lists.top, name="top"),
    path("seen/", lists.seen, name="seen"),
    path("library/", library.library, name="library"),
    path("taste/", taste.taste, name="taste"),
    path("taste/terms/", taste.terms_change, name="taste-terms"),
    path("taste/mutes/", taste.mutes_change, name="mutes"),
    path("follow/", taste.follow, name="follow"),
    path("welcome/", welcome.welcome, name="welcome"),
    path("atom/", atom.settings, name="atom-settings"),
    path("atom/feed.xml", atom.document, name="atom"),
]
