from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from tweetrate.accounts import devices, downloads, entry, views

urlpatterns = [
    path("login/", entry.SignInView.as_view(), name="login"),
    path("login/x/", entry.x_start, name="x-start"),
    path("login/x/callback/", entry.x_finish, name="x-callback"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("link/", entry.link, name="link"),
    path("account/", views.account, name="account"),
    path("account/password/", views.password, name="password"),
    path("account/unlink/", views.unlink, name="unlink-x"),
    path("account/unfollow/", views.unfollow, name="clear-follows"),
    path("connect/", devices.connect, name="connect"),
    path("devices/", devices.devices, name="devices"),
    path("devices/<int:token_id>/revoke/", devices.revoke, name="device-revoke"),
    path("extension/", downloads.extension, name="extension"),
    path("extension/tweetrate-extension.zip", downloads.download, name="extension-download"),
    path("extension/tweetrate.xpi", downloads.download_signed, name="extension-signed"),
]
