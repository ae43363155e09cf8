from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from tweetrate.accounts.sessions import member_of
from tweetrate.base.web import absolute_url
from tweetrate.feed.atom import ENTRIES, atom_document, atom_key_create, atom_reader
from tweetrate.feed.models import AtomKey


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: HttpRequest) -> HttpResponse:
    member, address = member_of(request), ""
    keys = AtomKey.objects.filter(member=member)
    if "revoke" in request.POST:
        keys.delete()
        messages.success(request, "The address no longer works.")
        return redirect("atom-settings")
    if "create" in request.POST:
        address = absolute_url(request, f"{reverse('atom')}?key={atom_key_create(member)}")
    context = {"key": keys.first(), "address": address, "entries": ENTRIES}
    return render(request, "feed/atom.html", context)


@login_not_required
@never_cache
@require_safe
def document(request: HttpRequest) -> HttpResponse:
    if not (member := atom_reader(request.GET.get("key", ""))):
        raise Http404
    site_url = absolute_url(request, reverse("feed"))
    return HttpResponse(atom_document(member, site_url), content_type=Atom1Feed.content_type)
