"""Lists that open quickly at any size: no count, no offset, no sort, and a limit on looking.

A page walks down the table's key from where the last one stopped. When a search or a filter has
no index, and matches are rare, it stops after a moment and offers to go on.
"""

import time
from typing import TYPE_CHECKING, Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ORDER_VAR, ChangeList
from django.db.models import BigIntegerField, ExpressionWrapper, F, Q, QuerySet
from django.http import HttpRequest

from tweetrate.base.values import MAX_ID, parse_id
from tweetrate.dashboard.filters import Choice

if TYPE_CHECKING:
    from tweetrate.dashboard.lists import ListAdmin

CURSOR = "from"
FIRST_WINDOW = 2000
# Windows double, so the last one takes about as long again.
LOOKING_SECONDS = 0.06


class Walk(ChangeList):
    model_admin: "ListAdmin"

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet:
        for name in (CURSOR, ORDER_VAR):
            self.params.pop(name, None)
            self.filter_params.pop(name, None)
        self.search = self.model_admin.search_parse(request, self.query)
        found = super().get_queryset(request, exclude_parameters)
        return found.filter(self.model_admin.search_condition(request, self.search))

    def get_results(self, request: HttpRequest) -> None:
        try:
            first = parse_id(request.GET.get(CURSOR, str(MAX_ID)))
        except ValueError:
            raise IncorrectLookupParameters from None
        size = self.list_per_page
        keys, rest = self._look(first, size + 1)
        self.stopped_early = len(keys) <= size and rest is not None
        rest = keys[size] if len(keys) > size else rest
        self.next_url = None if rest is None else self.get_query_string({CURSOR: rest})
        self.first_url = self.get_query_string() if CURSOR in request.GET else None
        page = self.apply_select_related(self.root_queryset).filter(pk__in=keys[:size])
        self.result_list = page.order_by("-pk")
        self.result_count = self.full_result_count = len(self.result_list)
        self.show_admin_actions = bool(self.result_count)
        self.can_show_all = self.multi_page = self.show_full_result_count = False

    def _look(self, first: int, wanted: int) -> tuple[list[int], int | None]:
        """Matching keys from `first` down, and where to go on if some rows were not looked at."""
        if self.search.keys:
            # An index gives these few rows. The sum keeps the planner from walking the key instead.
            key = ExpressionWrapper(F("pk") + 0, BigIntegerField())
            named = self.queryset.alias(key=key).filter(key__lte=first).order_by("-key")
            return list(named.values_list("pk", flat=True)[:wanted]), None
        scope = self.model._default_manager.order_by("-pk").values_list("pk", flat=True)
        for spec in self.filter_specs:
            if isinstance(spec, Choice):
                scope = scope.filter(spec.indexed.get(spec.value() or "", Q()))
        matches = self.queryset.order_by("-pk").values_list("pk", flat=True)
        keys: list[int] = []
        window, deadline = FIRST_WINDOW, time.monotonic() + LOOKING_SECONDS
        while True:
            rest = next(iter(scope.filter(pk__lte=first)[window : window + 1]), None)
            within = matches.filter(pk__lte=first, pk__gt=-1 if rest is None else rest)
            keys += within[: wanted - len(keys)]
            if rest is None or len(keys) == wanted or time.monotonic() > deadline:
                return keys, rest
            first, window = rest, window * 2
