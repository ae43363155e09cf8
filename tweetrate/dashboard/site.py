from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator

from tweetrate.dashboard.figures import dashboard_figures


class Site(admin.AdminSite):
    site_header = site_title = "TweetRate admin"
    index_title = "Dashboard"
    enable_nav_sidebar = False  # The tables need the width.
    index_template = "admin/pages/dashboard.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().index(request, dashboard_figures())

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site's own form limits guesses. It is no help to somebody who is signed in."""
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")  # Its menu lists every table.

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password")

    def autocomplete_view(self, request: HttpRequest) -> Any:
        """No form uses it, and its searches would be neither bounded nor logged."""
        raise Http404
