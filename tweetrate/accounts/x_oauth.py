"""Sign in with X. allauth runs OAuth 2.0, and we act on who X says it is. No token is kept."""

import logging
from typing import Any

from allauth.core.context import request_context
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.base import AuthError, ProviderException
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.twitter_oauth2.provider import TwitterOAuth2Provider
from allauth.socialaccount.providers.twitter_oauth2.views import TwitterOAuth2Adapter
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from tweetrate.accounts.links import LinkGone, link_find
from tweetrate.accounts.models import Link
from tweetrate.accounts.x_members import XRefused, x_prove, x_sign_in
from tweetrate.base.values import parse_handle, parse_id
from tweetrate.base.web import absolute_url

logger = logging.getLogger(__name__)

_CAUSES = {
    402: "This server has run out of credits for X's API. Tell the people who run it.",
    403: "X does not let this server's keys read your profile. Tell the people who run it.",
    429: "X is limiting sign-ins. Try again in 15 minutes.",
}


class XApi(TwitterOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: object) -> str:
        return absolute_url(request, reverse("x-callback"))

    def get_user_info(self, token: object) -> dict[str, str]:
        # X reports some failures with status 200 and no data.
        try:
            user = super().get_user_info(token)
            x_id, handle = parse_id(user["id"]), parse_handle(user["username"])
        except (KeyError, TypeError, ValueError) as error:
            raise ProviderException from error
        return {"id": str(x_id), "username": handle, "name": ""}


class XProvider(TwitterOAuth2Provider):
    oauth2_adapter_class = XApi


registry.register(XProvider)


def start(request: HttpRequest) -> HttpResponse:
    purpose = {"member": request.user.pk, "invitation": None}
    if "key" in request.POST:
        try:
            purpose["invitation"] = link_find(request.POST["key"], Link.Purpose.INVITE).pk
        except LinkGone:
            return render(request, "registration/link_gone.html", status=404)
    after = request.POST.get("next", "")
    after = after if url_has_allowed_host_and_scheme(after, request.get_host()) else "/"
    with request_context(request):
        return XApi(request).get_provider().redirect(request, "login", after, purpose)


def finish(request: HttpRequest) -> HttpResponse:
    with request_context(request):
        return OAuth2CallbackView.adapter_view(XApi)(request)


class Outcomes(DefaultSocialAccountAdapter):
    """Both hooks answer the request, so allauth never goes on to make members of its own."""

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        user, state = sociallogin.account.extra_data, sociallogin.state
        try:
            response = _enter(request, int(user["id"]), user["username"], state)
        except XRefused as refusal:
            response = _failure(request, str(refusal))
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: object,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: object = None,
    ) -> None:
        cause = "You cancelled signing in with X. Nothing has changed."
        if error != AuthError.CANCELLED:
            status = getattr(getattr(exception, "response", None), "status_code", 0)
            cause = _CAUSES.get(status, "Signing in with X failed or took too long. Try again.")
            if exception:
                logger.warning("Sign in with X: %s, status %d.", type(exception).__name__, status)
        raise ImmediateHttpResponse(_failure(request, cause))


def _enter(request: HttpRequest, x_id: int, handle: str, state: dict[str, Any]) -> HttpResponse:
    if state["data"]["member"] != request.user.pk:
        raise XRefused("You signed in or out while you were at X. Try again.")
    if request.user.is_authenticated:
        x_prove(request.user, x_id, handle)
        messages.success(request, f"@{handle} is linked. You can now sign in with X.")
        return redirect("account")
    member, is_new = x_sign_in(x_id, handle, state["data"]["invitation"])
    auth.login(request, member)
    return redirect("welcome") if is_new else HttpResponseRedirect(state["next"])


def _failure(request: HttpRequest, cause: str) -> HttpResponse:
    messages.error(request, cause)
    return redirect("account" if request.user.is_authenticated else "login")
