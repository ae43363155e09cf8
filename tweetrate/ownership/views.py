from typing import Any

from django import forms
from django.contrib import auth, messages
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_safe

from tweetrate.accounts.forms import password_confirm, password_field
from tweetrate.accounts.sessions import member_of
from tweetrate.ownership.deletion import LastSuperuser, member_delete
from tweetrate.ownership.exports import csv_export, json_export
from tweetrate.ownership.imports.files import MAX_UPLOAD, MB, BadUpload
from tweetrate.ownership.imports.intake import import_start

_TOO_LARGE = (
    f"An upload may be up to {MAX_UPLOAD // MB} MB. "
    "Unpack the archive, and pick like.js and following.js from its data folder."
)
_ROOM_FOR_THE_FORM = 64 * 1024


@csrf_exempt  # The check reads the upload, so it comes only after the login and the size.
@never_cache
def import_page(request: HttpRequest) -> HttpResponse:
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_UPLOAD + _ROOM_FOR_THE_FORM:
        return _import_form(request, _TOO_LARGE, status=413)
    request.upload_handlers = [TemporaryFileUploadHandler(request)]
    return _import_receive(request)


@csrf_protect
def _import_receive(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _import_form(request)
    if not (uploads := request.FILES.getlist("files")):
        return _import_form(request, "Pick a file first.", status=400)
    try:
        import_start(member_of(request), uploads)
    except BadUpload as error:
        return _import_form(request, f"{error} Nothing was imported.", status=400)
    return redirect("import")


def _import_form(request: HttpRequest, error: str = "", status: int = 200) -> HttpResponse:
    jobs = list(member_of(request).imports.order_by("-pk")[:10])
    context = {
        "error": error,
        "jobs": jobs,
        "max_upload": MAX_UPLOAD,
        "too_large": _TOO_LARGE,
    }
    return render(request, "ownership/import.html", context, status=status)


@never_cache
@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    member = member_of(request)
    if request.GET.get("format") == "csv":
        ending, content_type, chunks = "csv", "text/csv; charset=utf-8", csv_export(member)
    else:
        ending, content_type, chunks = "json", "application/json", json_export(member)
    name = f"tweetrate-{member.username}-{timezone.now():%Y-%m-%d}.{ending}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


class DeletionForm(forms.Form):
    password = password_field()
    name = forms.CharField(label="Type your user name to confirm")

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        super().__init__(*args)
        self.request, self.member = request, member_of(request)
        del self.fields["name" if self.member.has_usable_password() else "password"]

    def clean_password(self) -> str:
        return password_confirm(self.request, self.member, self.cleaned_data["password"])

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold() != self.member.username.casefold():
            raise forms.ValidationError(f"Your user name is {self.member.username}.")
        return self.cleaned_data["name"]


@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(request, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            member_delete(form.member)
        except LastSuperuser as error:
            form.add_error(None, str(error))
        else:
            auth.logout(request)
            messages.success(request, "Your account and its data are deleted.")
            return redirect("login")
    return render(request, "ownership/delete.html", {"form": form})
