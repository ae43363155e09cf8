"""Made-up X archives."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tweetrate.ownership.imports.storing import imports_advance

# Posted on 2023-07-24 at 19:27:55 UTC.
TWEET = 1683559670848315393


def script(kind, records, part=0):
    listed = json.dumps([{kind: record} for record in records], indent=2)
    return f"window.YTD.{kind}.part{part} = {listed}".encode()


def likes(texts, part=0):
    """like.js, from {tweet id: text}."""
    return script(
        "like", [{"tweetId": str(k), "fullText": text} for k, text in texts.items()], part
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def upload(client, *contents, run=True):
    files = [SimpleUploadedFile("upload", content) for content in contents]
    response = client.post("/import/", {"files": files})
    if run:
        imports_advance(seconds=60)
    return response
