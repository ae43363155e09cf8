"""A member's account page."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tweetrate.accounts.forms import PasswordChangeForm
from tweetrate.accounts.profiles import follows_set, member_link_x
from tweetrate.accounts.sessions import member_of


def account(request: HttpRequest) -> HttpResponse:
    follows = member_of(request).follows.count()
    return render(request, "accounts/account.html", {"follows": follows})


@never_cache
def password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(request, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your new password is set. Your other browsers are signed out.")
    return redirect("account")


@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    if member.x_proved and not member.has_usable_password():
        messages.error(request, "X is your only way to sign in. Set a password first.")
        return redirect("password")
    member_link_x(member, None, "", proved=True)
    messages.success(request, "Your X account is unlinked.")
    return redirect("account")


@require_POST
def unfollow(request: HttpRequest) -> HttpResponse:
    follows_set(member_of(request), {}, replace=True)
    messages.success(request, "TweetRate has forgotten whom you follow. Nothing changed on X.")
    return redirect("account")
