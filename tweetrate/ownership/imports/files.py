"""Reading uploads as streams of records. Nothing in them is run, or unpacked to disk."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import IO, Any

import ijson
from django.core.files.uploadedfile import UploadedFile

from tweetrate.ownership.exports import CSV_COLUMNS, FORMAT, VERSION, cell_text

MB = 1024 * 1024
MAX_UPLOAD = 200 * MB
MAX_UNPACKED = 500 * MB
MAX_UNPACKED_IN_ALL = 1000 * MB
# Several times the longest tweet, with every sign escaped.
MAX_RECORD = 2 * MB

_IN_ARCHIVE = re.compile(r"(like|following|account)(-part\d+)?\.js", re.IGNORECASE)
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:window\.YTD\.(\w+)\.part\d+\s*=\s*)?(?=[\[{])")
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_EXPECTED = "an X archive's zip, its like.js or following.js, or a TweetRate export"

# (the file's section, the record, where it is)
Found = tuple[str, Any, str]


class BadUpload(Exception):
    """The message names the cause, for the member."""


def uploads_read(uploads: Sequence[UploadedFile]) -> Iterator[Found]:
    for upload in uploads:
        assert upload.file is not None
        name = upload.name or "the file"
        is_zip = upload.read(2) == b"PK"
        upload.seek(0)
        yield from _zip_read(upload.file, name) if is_zip else _file_read(upload.file, name)


def _zip_read(stream: IO[bytes], name: str) -> Iterator[Found]:
    try:
        with zipfile.ZipFile(stream) as archive:
            for inner, entry in _entries_wanted(archive, name):
                with archive.open(entry) as unpacked:
                    yield from _file_read(unpacked, inner)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError):
        raise BadUpload(f"{name} is damaged or incomplete. Download it again.") from None
    except NotImplementedError:
        raise BadUpload(f"{name} is an unusual zip. Unpack it, and pick like.js.") from None


def _entries_wanted(archive: zipfile.ZipFile, name: str) -> list[tuple[str, zipfile.ZipInfo]]:
    """The sizes can be believed: zipfile gives no more bytes than an entry declares."""
    named = ((PurePosixPath(e.filename.replace("\\", "/")).name, e) for e in archive.infolist())
    wanted = [(inner, entry) for inner, entry in named if _IN_ARCHIVE.fullmatch(inner)]
    if all(inner.lower().startswith("account") for inner, _ in wanted):
        raise BadUpload(f"{name} holds no like.js and no following.js. Is it your archive from X?")
    for inner, entry in wanted:
        if entry.file_size > MAX_UNPACKED:
            raise BadUpload(f"{inner} unpacks to more than the limit of {MAX_UNPACKED // MB} MB.")
        # Only these two does zipfile unpack a little at a time.
        usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not usual or entry.flag_bits & 1:
            raise BadUpload(f"{name} is a locked or unusual zip. Unpack it, and pick like.js.")
    if sum(entry.file_size for _, entry in wanted) > MAX_UNPACKED_IN_ALL:
        raise BadUpload(f"{name} unpacks to more than {MAX_UNPACKED_IN_ALL // MB} MB in all.")
    return wanted


def _file_read(stream: IO[bytes], name: str) -> Iterator[Found]:
    """The content tells the kind, since people rename files."""
    head = stream.read(1024)
    opening = _OPENING.match(head)
    stream.seek(opening.end() if opening else 0)
    if b"\0" in head:
        raise BadUpload(f"{name} is not UTF-8 text. Pick {_EXPECTED}.")
    if not opening and b"tweet_id" in head.lower():
        return _csv_read(stream, name)
    if not opening:
        raise BadUpload(f"{name} is {'of another kind' if head else 'empty'}. Pick {_EXPECTED}.")
    kind = (opening[1] or b"").decode()
    if kind not in ("", "like", "following", "account"):
        raise BadUpload(f"{name} is another part of the archive. Pick like.js or following.js.")
    is_list = head[opening.end() :].startswith(b"[")
    return _archive_read(stream, name) if is_list else _export_read(stream, name)


def _archive_read(stream: IO[bytes], name: str) -> Iterator[Found]:
    for number, (_, record) in enumerate(_json_read(stream, name), 1):
        wrapped = isinstance(record, dict) and len(record) == 1
        section, inner = record.popitem() if wrapped else ("", record)
        known = section in ("like", "following", "account")
        yield section if known else "", inner, f"{name}, record {number}"


def _export_read(stream: IO[bytes], name: str) -> Iterator[Found]:
    header, previous, number = {}, "", 0
    for section, record in _json_read(stream, name):
        previous, number = section, number + 1 if section == previous else 1
        if section in ("format", "version"):
            header[section] = str(record)
        elif section in ("member", "votes", "follows", "mutes", "removed_terms"):
            yield section, record, f"{name}, record {number} of {section}"
    if header != {"format": FORMAT, "version": str(VERSION)}:
        raise BadUpload(f"{name} is not a TweetRate export of version {VERSION}.")


class _Metered:
    """Stops a record that never ends before it fills the memory."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.stream, self.name, self.in_record = stream, name, 0

    def read(self, size: int) -> bytes:
        if self.in_record > MAX_RECORD:
            raise BadUpload(f"{self.name} has a record over the limit of {MAX_RECORD // MB} MB.")
        self.in_record += size
        return self.stream.read(size)


def _json_read(stream: IO[bytes], name: str) -> Iterator[tuple[str, Any]]:
    """The items of a list; or of an object, each value or list item with its key."""
    metered, section, depth = _Metered(stream, name), "", 0
    builder = ijson.ObjectBuilder()
    try:
        events = ijson.basic_parse(metered, use_float=True)
        next(events)
        for event, value in events:
            if not depth and event in ("map_key", "start_array", "end_array", "end_map"):
                section = value or section
                continue
            builder.event(event, value)
            depth += _NESTING.get(event, 0)
            if not depth:
                yield section, builder.value
                builder, metered.in_record = ijson.ObjectBuilder(), 0
    except (ijson.JSONError, UnicodeDecodeError):
        raise BadUpload(f"{name} is cut short, edited or not UTF-8: its JSON is invalid.") from None


def _csv_read(stream: IO[bytes], name: str) -> Iterator[Found]:
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    try:
        header = text.readline(1024)
        # A spreadsheet may have saved it again, with its own separator.
        rows = csv.reader(text, delimiter=(separator := max(",;\t", key=header.count)), strict=True)
        columns = [cell.strip().lower() for cell in next(csv.reader([header], delimiter=separator))]
        if not {"tweet_id", "value", "voted_at", "source"} <= set(columns):
            raise BadUpload(f"The first line of {name} should be {','.join(CSV_COLUMNS)}.")
        for row in rows:
            if any(cells := [cell_text(cell.strip()) for cell in row]):
                record = dict(zip(columns, cells, strict=False))
                yield "votes", record, f"{name}, line {rows.line_num + 1}"
    except UnicodeDecodeError:
        raise BadUpload(f"{name} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise BadUpload(f"{name} is not valid CSV: {error}.") from None
    finally:
        text.detach()
