from datetime import UTC, date, datetime, time

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods

from tweetrate.accounts.sessions import member_of
from tweetrate.base.clock import DAY, to_us
from tweetrate.feed.history import HistoryPage, Position
from tweetrate.feed.library import words
from tweetrate.feed.library.search import Search, library_page
from tweetrate.feed.pasting import pasted_vote, tweets_named
from tweetrate.feed.reading import visit_note
from tweetrate.ratings.votes import TooManyVotes

_HOLDS = {"pictures": words.HAS_PICTURE, "links": words.HAS_LINK, "bare": words.HAS_NO_TEXT}


def _choice(label: str, anything: str, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices={"": anything, **choices}, required=False)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


def _start_us(day: date) -> int:
    return to_us(datetime.combine(day, time(), UTC))


class SearchForm(forms.Form):
    q = forms.CharField(
        max_length=200,
        required=False,
        widget=forms.SearchInput({"placeholder": "Words, #tag, from:name"}),
    )
    vote = _choice("Vote", "Likes and dislikes", like="Likes", dislike="Dislikes")
    holds = _choice("Tweets", "All", pictures="With pictures", links="With links", bare="No text")
    source = _choice("Source", "Anywhere", votes="My votes", archive="My X archive")
    since = _day("Voted from")
    until = _day("Voted until")

    def filters(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "q"]

    def is_filtered(self) -> bool:
        return any(field.data for field in self.filters())

    def clean_q(self) -> str:
        query: str = self.cleaned_data["q"]
        if query and not words.query_words(query):
            raise forms.ValidationError("Search for a word, a number or an emoji.")
        return query

    def search(self) -> Search:
        data = self.cleaned_data
        holds = {_HOLDS[data["holds"]]} if data["holds"] else set()
        return Search(
            words=words.query_words(data["q"]) | holds,
            value={"like": 1, "dislike": -1}.get(data["vote"]),
            from_archive={"votes": False, "archive": True}.get(data["source"]),
            since_us=_start_us(data["since"]) if data["since"] else Search.since_us,
            until_us=_start_us(data["until"]) + DAY if data["until"] else Search.until_us,
        )


class PasteForm(forms.Form):
    url = forms.CharField(
        max_length=4000,
        widget=forms.TextInput(
            {"placeholder": "Paste a tweet’s link", "inputmode": "url", "autocomplete": "off"}
        ),
    )
    value = forms.TypedChoiceField(choices={"1": "Like", "-1": "Dislike"}, coerce=int)

    def clean_url(self) -> dict[int, str]:
        if tweets := tweets_named(self.cleaned_data["url"]):
            return tweets
        raise forms.ValidationError(
            "That is not a tweet’s link. On X, choose Share and then Copy link; "
            "it looks like https://x.com/name/status/123."
        )


@require_http_methods(["GET", "HEAD", "POST"])
def library(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    paste = PasteForm(request.POST if request.method == "POST" else None)
    if paste.is_valid() and _vote(request, paste):
        return redirect("library")
    visit_note(member.pk)  # Libraries are indexed for members who are around.
    form, after = SearchForm(request.GET), Position.parse(request.GET.get("after", ""))
    page = (
        library_page(member.pk, form.search(), after) if form.is_valid() else HistoryPage([], None)
    )
    context = {"form": form, "paste": paste, "page": page}
    return render(request, "feed/library.html", context)


def _vote(request: HttpRequest, paste: PasteForm) -> bool:
    tweets, value = paste.cleaned_data["url"], paste.cleaned_data["value"]
    try:
        pasted_vote(member_of(request).pk, tweets, value)
    except TooManyVotes as error:
        paste.add_error("url", f"{error} Try again in {error.wait_seconds} seconds.")
        return False
    verb = "Liked" if value == 1 else "Disliked"
    messages.success(request, f"{verb} {len(tweets)} tweet{pluralize(len(tweets))}.")
    return True
