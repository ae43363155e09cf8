"""The pages that approve a member's browser, list their devices and revoke one."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tweetrate.accounts.downloads import extension_version
from tweetrate.accounts.models import Token
from tweetrate.accounts.sessions import member_of
from tweetrate.base.clock import from_us
from tweetrate.base.values import storable

_LONGEST_NAME = 80


class PairingForm(forms.Form):
    """The key is the digest of a token that the extension made and keeps to itself."""

    key = forms.RegexField(r"\A[0-9a-f]{64}\Z", widget=forms.HiddenInput)
    name = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_name(self) -> str:
        return storable(self.cleaned_data["name"])[:_LONGEST_NAME] or "A browser"


def pairing_code(key: str) -> str:
    """What the extension's popup shows too, so that the member knows whose key this is."""
    return f"{key[:4]}-{key[4:8]}".upper()


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def connect(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    form = PairingForm(request.POST if request.method == "POST" else request.GET)
    if not form.is_valid():
        return render(request, "devices/start_again.html", status=400 if form.data else 200)
    key, name = form.cleaned_data["key"], form.cleaned_data["name"]
    if request.method == "POST":
        Token.objects.get_or_create(digest=key, defaults={"member": member, "name": name})
    token = Token.objects.filter(digest=key).first()
    if token is None:
        context = {"form": form, "name": name, "code": pairing_code(key)}
        return render(request, "devices/connect.html", context)
    if token.member_id != member.pk:
        return render(request, "devices/start_again.html", status=409)
    messages.success(request, f"{token.name} is connected. Open x.com and vote.")
    return redirect("devices")


@require_safe
def devices(request: HttpRequest) -> HttpResponse:
    tokens = member_of(request).tokens.order_by("-created_at")
    context = {
        "devices": [(token, token.used_us and from_us(token.used_us)) for token in tokens],
        "version": extension_version(),
    }
    return render(request, "devices/list.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(member_of(request).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"{token.name} can no longer reach your account.")
    return redirect("devices")
