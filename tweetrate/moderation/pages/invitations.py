"""Staff alone invite: somebody with a few accounts could outvote a text or unmask a like."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from tweetrate.accounts.links import links_open
from tweetrate.accounts.models import Link
from tweetrate.accounts.sessions import member_of
from tweetrate.base.values import storable
from tweetrate.base.web import absolute_url
from tweetrate.moderation.links import invitation_make, link_revoke
from tweetrate.moderation.rights import INVITE


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who is it for?", max_length=80, required=False, help_text="Only staff see this."
    )


@never_cache
def invitations(request: HttpRequest) -> HttpResponse:
    staff = member_of(request)
    if not (staff.is_staff and staff.has_perm(INVITE)):
        raise PermissionDenied
    waiting = links_open().filter(purpose=Link.Purpose.INVITE)
    if "withdraw" in request.POST:
        if link := waiting.filter(digest=storable(request.POST["withdraw"])).first():
            link_revoke(link, staff)
            messages.success(request, "That invitation no longer works.")
        else:
            messages.warning(request, "That invitation was already used, withdrawn or too old.")
        return redirect("invitations")
    form, url = InvitationForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        path = invitation_make(staff, form.cleaned_data["note"])
        form, url = InvitationForm(), absolute_url(request, path)
    listed = waiting.select_related("created_by").order_by("-pk")
    context = {"form": form, "url": url, "invitations": listed}
    return render(request, "moderation/invitations.html", context)
