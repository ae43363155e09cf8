"""How values appear in the admin's tables."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import Truncator

from tweetrate.base.clock import from_us

Column = Callable[..., Any]


def list_url(model: type[Model], **query: str) -> str:
    path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{path}?{urlencode(query)}" if query else path


def row_link(row: Model | None) -> str | None:
    if row is None:
        return None
    url = reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
    return format_html('<a href="{}">{}</a>', url, str(row))


def excerpt(text: str, length: int = 140) -> str:
    return Truncator(text).chars(length)


def time_text(microseconds: int | None) -> str | None:
    return f"{from_us(microseconds):%Y-%m-%d %H:%M:%S}" if microseconds else None


def column(title: str, value: Callable[[Any], Any], **display: Any) -> Column:
    """A method of a ModelAdmin that shows `value(row)`."""
    return admin.display(description=title, **display)(
        lambda page, row: "-" if (shown := value(row)) is None else shown
    )


def time_column(title: str, field: str) -> Column:
    return column(f"{title} (UTC)", lambda row: time_text(attrgetter(field)(row)))


def link_column(title: str, field: str) -> Column:
    return column(title, lambda row: row_link(attrgetter(field)(row)))
