from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from tweetrate.accounts.sessions import member_of
from tweetrate.feed.models import TermKind
from tweetrate.feed.muting import mute_add, mute_remove
from tweetrate.feed.reading import visit_note
from tweetrate.feed.taste import Term, accounts_to_follow, profile_of, term_remove, term_restore

_HEADINGS = {
    TermKind.AUTHOR: "Authors",
    TermKind.HASHTAG: "Hashtags",
    TermKind.DOMAIN: "Sites",
    TermKind.WORD: "Words",
}
_MUTED = {
    TermKind.AUTHOR: "tweets by {}",
    TermKind.HASHTAG: "tweets tagged {}",
    TermKind.DOMAIN: "links to {}",
    TermKind.WORD: "tweets with “{}”",
}


@require_safe
def taste(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    profile = profile_of(member.pk)
    context = {
        "profile": profile,
        "liked": _by_kind([term for term, weight in profile.weights.items() if weight > 0]),
        "disliked": _by_kind([term for term, weight in profile.weights.items() if weight < 0]),
        "muted": _by_kind(profile.mutes),
        "updating": visit_note(member.pk),
    }
    return render(request, "feed/taste.html", context)


def _by_kind(terms: list[Term]) -> list[tuple[str, list[Term]]]:
    groups = [(name, [t for t in terms if t.kind == kind]) for kind, name in _HEADINGS.items()]
    return [group for group in groups if group[1]]


@require_POST
def terms_change(request: HttpRequest) -> HttpResponse:
    member_id = member_of(request).pk
    if spelled := request.POST.get("restore"):
        term_restore(member_id, spelled)
        return _done(request, f"{Term.parse(spelled).label} can shape your feed again.")
    spelled = request.POST.get("remove", "")
    if not term_remove(member_id, spelled):
        return _refused(request, "That is no longer in your taste.")
    return _done(request, f"Removed {Term.parse(spelled).label} from your taste.")


@require_POST
def mutes_change(request: HttpRequest) -> HttpResponse:
    member_id = member_of(request).pk
    if "unmute" in request.POST:
        kind, _, text = request.POST["unmute"].partition(":")
        mute_remove(member_id, kind, text)
        label = Term(kind, text).label if kind in TermKind.values else text
        return _done(request, f"Unmuted {label}.")
    try:
        term, is_new = mute_add(member_id, request.POST.get("mute", ""))
    except ValueError as error:
        return _refused(request, str(error))
    what = _MUTED[TermKind(term.kind)].format(term.label)
    if not is_new:
        return _done(request, f"You had already muted {what}.")
    return _done(request, f"Muted {what}.", unmute=f"{term.kind}:{term.text}")


def _done(request: HttpRequest, sentence: str, **more: str) -> HttpResponse:
    """Answers a page's script in JSON, and a plain form by leading back to the page."""
    if not request.accepts("text/html"):
        return JsonResponse({"detail": sentence, **more})
    messages.success(request, sentence)
    return redirect("taste")


def _refused(request: HttpRequest, sentence: str) -> HttpResponse:
    if not request.accepts("text/html"):
        return JsonResponse({"detail": sentence}, status=400)
    messages.error(request, sentence)
    return redirect("taste")


@require_safe
def follow(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    context = {"suggestions": accounts_to_follow(member), "updating": visit_note(member.pk)}
    return render(request, "feed/follow.html", context)
