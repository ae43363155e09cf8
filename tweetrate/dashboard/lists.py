"""What all admin pages share. Rows are read-only here: they change only through deeds."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst

from tweetrate.accounts.api import member_of
from tweetrate.base.values import parse_id
from tweetrate.base.web import absolute_url
from tweetrate.dashboard.columns import list_url
from tweetrate.dashboard.deeds import Deed
from tweetrate.dashboard.paging import Walk
from tweetrate.dashboard.search import Search, search_hint
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.rights import SEE_PRIVATE, Refused


def sees_private(request: HttpRequest) -> bool:
    return member_of(request).has_perm(SEE_PRIVATE)


class ListAdmin(admin.ModelAdmin):
    # For each kind of name in a search (member, tweet, account), the indexed column of its key.
    search_by: Mapping[str, str] = {}
    # What the plain words of a search are looked for in, and how the hint calls that.
    search_in: Sequence[str] = ()
    search_words = ""
    deeds: Sequence[Deed] = ()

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
            context["buttons"] = [
                (deed.label, deed.url(self.opts, [row.pk]))
                for deed in self.deeds
                if deed.allowed(request) and deed.fits(row, member_of(request))
            ]
            context.update(self.row_context(request, row))
        return super().render_change_form(request, context, *args, **kwargs)

    def row_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        """More for the row's page: `links` as (label, address), and a `feed` or `neighbors`."""
        return {}

    # Deeds

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_deed"
        view = self.admin_site.admin_view(self.deed_view)
        return [path("do/<slug:name>/", view, name=name), *super().get_urls()]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {
            deed.name: (partial(_deed_open, deed), deed.name, deed.label)
            for deed in self.deeds
            if deed.in_bulk and deed.allowed(request)
        }

    def deed_view(self, request: HttpRequest, name: str) -> HttpResponse:
        deed = next((deed for deed in self.deeds if deed.name == name), None)
        if deed is None:
            raise Http404
        if not (deed.allowed(request) and self.has_view_permission(request)):
            raise PermissionDenied
        chosen, staff = self._chosen(request, deed), member_of(request)
        rows = [row for row in chosen if deed.fits(row, staff)]
        context = {"title": deed.label, "deed": deed, "rows": rows, "opts": self.opts}
        context.update(self.admin_site.each_context(request), left_out=len(chosen) - len(rows))
        if request.method != "POST" or not rows:
            status = 409 if request.method == "POST" else 200
            return TemplateResponse(request, "admin/pages/deed.html", context, status=status)
        done = 0
        for row in rows:
            try:
                if secret := deed.run(row, staff):
                    context["secret"] = absolute_url(request, secret)
                    return TemplateResponse(request, "admin/pages/deed.html", context)
                done += 1
            except Refused as refusal:
                messages.error(request, f"{row}: {refusal}")
        if done:
            messages.success(request, f"{deed.label}: done for {done}.")
        return redirect(self.done_url())

    def done_url(self) -> str:
        return list_url(self.model)

    def _chosen(self, request: HttpRequest, deed: Deed) -> list[Any]:
        most = self.list_per_page if deed.in_bulk else 1
        try:
            keys = [parse_id(key) for key in request.GET.getlist("id")]
        except ValueError as error:
            raise BadRequest(error) from None
        if len(keys) > most:
            raise BadRequest(f"Choose up to {most}.")
        return list(self.get_queryset(request).filter(pk__in=keys).order_by("pk"))


def _deed_open(deed: Deed, page: ListAdmin, request: HttpRequest, chosen: QuerySet) -> HttpResponse:
    """The ticked rows alone: "select all" could mean millions."""
    return redirect(deed.url(page.opts, request.POST.getlist(ACTION_CHECKBOX_NAME)))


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
