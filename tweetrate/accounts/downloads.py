"""The pages that hand out the extension."""

import io
import json
import zipfile
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tweetrate.base.web import absolute_url


def extension_version() -> str:
    return json.loads((settings.EXTENSION_DIR / "manifest.json").read_bytes())["version"]


def signed_extension() -> Path:
    """Where the operator puts the copy that Mozilla has signed."""
    return settings.DATA_DIR / "tweetrate.xpi"


@require_safe
def extension(request: HttpRequest) -> HttpResponse:
    context = {
        "address": absolute_url(request, "/").rstrip("/"),
        "version": extension_version(),
        "signed": signed_extension().is_file(),
    }
    return render(request, "devices/extension.html", context)


@require_safe
def download(request: HttpRequest) -> FileResponse:
    folder, archive = settings.EXTENSION_DIR, io.BytesIO()
    # Some installers date files to 1970, which is before a zip's calendar begins.
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for file in sorted(folder.rglob("[!.]*.*")):
            packed.write(file, file.relative_to(folder))
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename="tweetrate-extension.zip")


@require_safe
def download_signed(request: HttpRequest) -> FileResponse:
    if not signed_extension().is_file():
        raise Http404("The operator has not added a signed extension.")
    return FileResponse(signed_extension().open("rb"), content_type="application/x-xpinstall")
