"""The filters beside the admin's lists."""

from collections.abc import Mapping
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from tweetrate.base.clock import DAY, now_us


class Choice(SimpleListFilter):
    """A filter with fixed options, which need no query to list."""

    options: Mapping[str, tuple[str, Q]]
    # For some options, a wider condition that has an index in the order of the table's key.
    indexed: Mapping[str, Q] = {}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, label) for key, (label, _) in self.options.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if (chosen := self.value()) is None:
            return queryset
        if chosen not in self.options:
            raise IncorrectLookupParameters
        return queryset.filter(self.options[chosen][1])


class Lately(Choice):
    """A filter on a column of microseconds."""

    field: str

    @property
    def options(self) -> Mapping[str, tuple[str, Q]]:  # type: ignore[override]
        return {
            span: (f"In the last {span}", Q(**{f"{self.field}__gt": now_us() - days * DAY}))
            for span, days in {"day": 1, "week": 7, "month": 30}.items()
        }


def choice(title: str, indexed: Mapping[str, Q] = {}, **options: tuple[str, Q]) -> type[Choice]:
    return _filter(Choice, title, options=options, indexed=indexed)


def field_choice(field: str, choices: Any) -> type[Choice]:
    options = {one.name.lower(): (one.label, Q(**{field: one.value})) for one in choices}
    return _filter(Choice, field, options=options)


def lately(title: str, field: str) -> type[Choice]:
    return _filter(Lately, title, field=field)


def _filter(kind: type[Choice], title: str, **attributes: Any) -> type[Choice]:
    """Django takes each filter as a class of its own."""
    return type(kind.__name__, (kind,), {"title": title, "parameter_name": title, **attributes})
