"""What all admin pages share. Rows are read-only here: they change only through deeds."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.text import capfirst

from tweetrate.accounts.sessions import member_of
from tweetrate.dashboard.deeds import DeedsAdmin
from tweetrate.dashboard.paging import Walk
from tweetrate.dashboard.search import Search, search_hint
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.rights import SEE_PRIVATE


def sees_private(request: HttpRequest) -> bool:
    return member_of(request).has_perm(SEE_PRIVATE)


class ListAdmin(DeedsAdmin):
    # For each kind of name in a search (member, tweet, account), the indexed column of its key.
    search_by: Mapping[str, str] = {}
    # What the plain words of a search are looked for in, and how the hint calls that.
    search_in: Sequence[str] = ()
    search_words = ""

    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    change_list_template = "admin/pages/list.html"
    change_form_template = "admin/pages/row.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would take any column from the address, a password's hash included."""
        return any(lookup == getattr(one, "parameter_name", None) for one in self.list_filter)

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        raise Http404  # The moderation log is the history.

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        raise PermissionDenied

    # Lists and searches

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[Walk]:
        return Walk

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        walk: Any = super().get_changelist_instance(request)
        walk.title = capfirst(self.opts.verbose_name_plural)
        walk.search_fields = [*self.search_by, *self.search_in]  # Makes the box appear.
        walk.search_help_text = search_hint(self.search_kinds(request), self.search_words)
        if subject := self.list_look(walk):
            log_record(member_of(request), Action.LOOK, subject, walk.search.member_id)
        return walk

    def search_kinds(self, request: HttpRequest) -> Sequence[str]:
        return list(self.search_by)

    def search_parse(self, request: HttpRequest, text: str) -> Search:
        searchable = self.search_by or self.search_in
        kinds = self.search_kinds(request)
        return Search.parse(text if searchable else "", kinds, bool(self.search_in))

    def search_condition(self, request: HttpRequest, search: Search) -> Q:
        named = [Q(**{f"{self.search_by[kind]}__in": keys}) for kind, keys in search.keys.items()]
        worded = [
            Q(*((f"{column}__icontains", word) for column in self.search_in), _connector=Q.OR)
            for word in search.words
        ]
        return Q(*named, *worded)

    def list_look(self, walk: Walk) -> str:
        """What to log about this page of the list, if it shows something private."""
        return ""

    # One row's page

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return super().changeform_view(request, object_id, *args, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if row := context["original"]:
            context.update(self.row_context(request, row), buttons=self.deed_buttons(request, row))
        return super().render_change_form(request, context, *args, **kwargs)

    def row_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """More for the row's page: `links` as (label, address), and a `feed` or `neighbors`."""
        return {}


class PrivateAdmin(ListAdmin):
    """Rows that tell what one member likes or reads. One permission opens them, and it logs."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return sees_private(request)

    def list_look(self, walk: Walk) -> str:
        named = [f"{kind} {key}" for kind, keys in walk.search.keys.items() for key in keys]
        filters = [f"{name} {walk.params[name]}" for name in walk.get_filters_params()]
        words = ["with a search for words"] if walk.search.words else []
        return ", ".join([f"list of {self.opts.verbose_name_plural}", *named, *filters, *words])

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        row = super().get_object(request, object_id)
        subject = f"{self.opts.verbose_name} {row.pk if row else 'that does not exist'}"
        log_record(member_of(request), Action.LOOK, subject, row and row.member_id)
        return row
