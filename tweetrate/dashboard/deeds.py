"""Something that staff do to a row through a service, after a page that says what will happen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import urlencode

from tweetrate.accounts.models import Member
from tweetrate.accounts.sessions import member_of
from tweetrate.base.values import parse_id
from tweetrate.base.web import absolute_url
from tweetrate.dashboard.columns import list_url
from tweetrate.moderation.rights import Refused


@dataclass(frozen=True)
class Deed:
    name: str
    label: str
    effect: str
    permissions: Sequence[str]
    # Both take the row and the staff member. `run` may return a secret path, to be shown once.
    fits: Callable[[Any, Member], object]
    run: Callable[[Any, Member], str | None]
    in_bulk: bool = True

    def allowed(self, request: HttpRequest) -> bool:
        return member_of(request).has_perms(self.permissions)

    def url(self, options: Any, keys: Sequence[Any]) -> str:
        path = reverse(f"admin:{options.app_label}_{options.model_name}_deed", args=[self.name])
        return f"{path}?{urlencode({'id': keys}, doseq=True)}"

    def through(self, field: str) -> "Deed":
        """The same deed, offered on a row that points at its subject by this field."""
        return replace(
            self,
            fits=lambda row, by: getattr(row, field) and self.fits(getattr(row, field), by),
            run=lambda row, by: self.run(getattr(row, field), by),
        )


class DeedsAdmin(admin.ModelAdmin):
    """Offers a table's deeds on each row's page, and for the ticked rows of its list."""

    deeds: Sequence[Deed] = ()

    def deed_buttons(self, request: HttpRequest, row: Any) -> list[tuple[str, str]]:
        return [
            (deed.label, deed.url(self.opts, [row.pk]))
            for deed in self.deeds
            if deed.allowed(request) and deed.fits(row, member_of(request))
        ]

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


def _deed_open(
    deed: Deed, page: DeedsAdmin, request: HttpRequest, chosen: QuerySet
) -> HttpResponse:
    """The ticked rows alone: "select all" could mean millions."""
    return redirect(deed.url(page.opts, request.POST.getlist(ACTION_CHECKBOX_NAME)))
