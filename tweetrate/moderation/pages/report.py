"""The form on which a member reports a tweet."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from tweetrate.accounts.models import Member
from tweetrate.accounts.sessions import member_of
from tweetrate.base.values import parse_id, storable
from tweetrate.feed.reading import stored_list
from tweetrate.feed.selectors import Card, Place, cards_for
from tweetrate.moderation.models import MAX_NOTE, Report
from tweetrate.moderation.reports import report_send
from tweetrate.moderation.rights import Refused

_PAGE = "moderation/report.html"


class NoteField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        # A browser counts a line break as one character, and sends it as two.
        return storable(super().to_python(value) or "").replace("\r\n", "\n")


class ReportForm(forms.Form):
    reason = forms.ChoiceField(choices=Report.Reason.choices, widget=forms.RadioSelect)
    note = NoteField(max_length=MAX_NOTE, required=False, widget=forms.Textarea({"rows": 4}))


@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    try:
        tweet_id = parse_id(request.GET.get("tweet"))
    except ValueError:
        return render(request, _PAGE, status=400)
    form, status = ReportForm(), 200
    if request.method == "POST":
        form, status = ReportForm(request.POST), 400
    if form.is_valid():
        try:
            report_send(member, tweet_id, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = 429
        else:
            return redirect(f"{request.path}?tweet={tweet_id}&sent")
    context = {
        "form": form,
        "tweet_id": str(tweet_id),
        "card": _card_if_met(member, tweet_id),
        "sent": "sent" in request.GET and member.reports.filter(tweet=tweet_id).exists(),
    }
    return render(request, _PAGE, context, status=status)


def _card_if_met(member: Member, tweet_id: int) -> Card | None:
    """Showing any tweet asked for would tell whether somebody here has voted on it."""
    met = (
        member.ratings.filter(tweet=tweet_id).exists()
        or member.seen.filter(tweet=tweet_id).exists()
        or tweet_id in stored_list(member.pk).ranking.tweets
    )
    return next(cards_for(member.pk, [tweet_id], Place.OWN), None) if met else None
