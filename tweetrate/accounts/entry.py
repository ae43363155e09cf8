"""The ways in: a password, a one-time link, or X."""

from types import ModuleType

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from tweetrate.accounts.attempts import TooManyFailures
from tweetrate.accounts.forms import JoinForm, NewPasswordForm, SignInForm
from tweetrate.accounts.links import LinkGone, link_find, link_use, member_join
from tweetrate.accounts.models import Link, Member


class SignInView(LoginView):
    form_class = SignInForm

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        for error in form.non_field_errors().as_data():
            if isinstance(error, TooManyFailures):
                response.status_code = 429
                response["Retry-After"] = str(error.wait_seconds)
        return response


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def link(request: HttpRequest) -> HttpResponse:
    """Chat apps fetch the links that they are sent, so only the demo's is used up by a GET."""
    try:
        found = link_find(request.GET.get("key", ""))
        if found.member is None:
            return _join(request, found)
        if found.purpose == Link.Purpose.RESET:
            return _reset(request, found, found.member)
        if request.method != "HEAD":
            link_use(found.pk)
            auth.login(request, found.member)
        return redirect("/")
    except LinkGone:
        return render(request, "registration/link_gone.html", status=404)


def _join(request: HttpRequest, found: Link) -> HttpResponse:
    first = found.purpose == Link.Purpose.SETUP
    member = Member(is_staff=first, is_superuser=first)
    form = JoinForm(request.POST if request.method == "POST" else None, instance=member)
    if form.is_valid():
        try:
            member_join(form.save(commit=False), found.pk)
        except IntegrityError:
            form.add_error("username", "Somebody has just taken that name.")
        else:
            auth.login(request, member)
            return redirect("welcome")
    return render(request, "registration/join.html", {"form": form, "first": first})


def _reset(request: HttpRequest, found: Link, member: Member) -> HttpResponse:
    form = NewPasswordForm(member, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "registration/reset.html", {"form": form, "member": member})
    with transaction.atomic():
        link_use(found.pk)
        form.save()
    auth.login(request, member)
    messages.success(request, "Your new password is set.")
    return redirect("/")


@login_not_required
@require_POST
def x_start(request: HttpRequest) -> HttpResponse:
    return _x_oauth().start(request)


@login_not_required
@never_cache
@require_GET
def x_finish(request: HttpRequest) -> HttpResponse:
    return _x_oauth().finish(request)


def _x_oauth() -> ModuleType:
    if not settings.X_CLIENT_ID:
        raise Http404
    from tweetrate.accounts import x_oauth  # Slow to import, and most servers never need it.

    return x_oauth
