from functools import partial
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from tweetrate.accounts.models import Following, Link, Member
from tweetrate.accounts.sessions import member_of
from tweetrate.dashboard.admins.groups import RightsAdmin
from tweetrate.dashboard.charts import count_up_to
from tweetrate.dashboard.columns import column, link_column, list_url
from tweetrate.dashboard.deeds import Deed
from tweetrate.dashboard.diagnosis import diagnose
from tweetrate.dashboard.filters import choice, field_choice, lately
from tweetrate.dashboard.lists import ListAdmin, sees_private
from tweetrate.moderation import members
from tweetrate.moderation.links import link_revoke, links_end, reset_link_make
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.models import LogEntry
from tweetrate.moderation.rights import (
    DELETE_MEMBERS,
    EDIT_MEMBERS,
    MODERATE_MEMBERS,
    SEE_PRIVATE,
    member_lock,
    outranks,
)
from tweetrate.ownership.deletion import member_delete
from tweetrate.ratings.models import Claim, Rating

# Fifty members with large archives would hold up the list. A member's page has the full count.
_MOST_COUNTED = 2000
_RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")


def _delete(member: Member, by: Member) -> None:
    with transaction.atomic():
        member_lock(member, by)
        log_record(by, Action.DELETE, f"member {member.pk}")
    member_delete(member)


def _standing(member: Member) -> str:
    return "suspended" if member.suspended_at else "active" if member.is_active else "deactivated"


def _may_be_reset(member: Member) -> bool:
    return member.is_active and not member.is_superuser


_moderation = partial(Deed, permissions=[MODERATE_MEMBERS])
_DEEDS = [
    _moderation(
        "deactivate",
        "Deactivate",
        "This ends their sessions, tokens, Atom link and open links. Their votes still count.",
        fits=lambda member, by: outranks(by, member) and member.is_active,
        run=members.member_deactivate,
    ),
    _moderation(
        "reactivate",
        "Reactivate",
        "They can sign in again, and must connect their devices anew.",
        fits=lambda member, by: outranks(by, member) and _standing(member) == "deactivated",
        run=members.member_reactivate,
    ),
    _moderation(
        "suspend",
        "Suspend",
        "This deactivates them, and takes their votes, follows and sent text out of every "
        "neighbourhood, list and count. Nothing is deleted.",
        fits=lambda member, by: outranks(by, member) and not member.suspended_at,
        run=members.member_suspend,
    ),
    _moderation(
        "unsuspend",
        "Lift the suspension",
        "Their votes count again, and they can sign in.",
        fits=lambda member, by: outranks(by, member) and member.suspended_at,
        run=members.member_unsuspend,
    ),
    Deed(
        "reset",
        "Make a password-reset link",
        "Whoever opens the link can set this member's password. It works once, for seven days.",
        # The link opens the member's library, so it must be no way round the second permission.
        [EDIT_MEMBERS, SEE_PRIVATE],
        fits=lambda member, by: outranks(by, member) and _may_be_reset(member),
        run=reset_link_make,
        in_bulk=False,
    ),
    Deed(
        "delete",
        "Delete for good",
        "This deletes the member with all their votes, follows and sent text. It cannot be undone.",
        [DELETE_MEMBERS],
        fits=lambda member, by: outranks(by, member),
        run=_delete,
        in_bulk=False,
    ),
]


@admin.register(Member)
class MemberAdmin(RightsAdmin):
    list_display = (
        "username",
        "standing",
        "x_id",
        "extension",
        "extension_version",
        "tweets_published",
        "rated",
        "is_staff",
    )
    list_select_related = ("x_account",)
    list_filter = (
        choice(
            "standing",
            active=("Active", Q(is_active=True)),
            deactivated=("Deactivated", Q(is_active=False, suspended_at=None)),
            suspended=("Suspended", Q(suspended_at__isnull=False)),
        ),
        choice(
            "kind",
            staff=("Staff", Q(is_staff=True)),
            joined=("Joined here", Q(imported=False)),
            imported=("Imported", Q(imported=True)),
        ),
        choice(
            "extension",
            yes=("Uses it", ~Q(extension_version="")),
            no=("Does not", Q(extension_version="")),
        ),
        lately("activity", "activity__active_us"),
    )
    search_by = {"member": "pk", "account": "x_account"}
    search_in, search_words = ("username", "extension_version"), "part of a name or version"
    deeds = _DEEDS
    fieldsets = (
        (None, {"fields": ("username", "standing", "suspended_at", "date_joined", "imported")}),
        ("On X", {"fields": ("account", "x_id", "x_proved", "tweets_published")}),
        ("Here", {"fields": ("tweets_rated", "extension", "extension_version")}),
        ("Rights", {"fields": _RIGHTS}),
    )

    standing = column("standing", _standing)
    account = link_column("X account", "x_account")
    x_id = column("X id", lambda member: member.x_account and member.x_account.x_id)
    extension = column("uses the extension", lambda member: member.uses_extension, boolean=True)
    rated = column("tweets rated", lambda row: count_up_to(row.counted, _MOST_COUNTED))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        counted = """SELECT COUNT(*) FROM (SELECT 1 FROM ratings_rating r
                     WHERE r.member_id = accounts_member.id AND r.value != 0 LIMIT %s) votes"""
        return super().get_queryset(request).annotate(counted=RawSQL(counted, [_MOST_COUNTED]))

    def has_change_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        staff = member_of(request)
        return staff.has_perm(EDIT_MEMBERS) and (obj is None or outranks(staff, obj))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        editable = {"username", *(_RIGHTS if member_of(request).is_superuser else ())}
        shown = (name for _, options in self.fieldsets for name in options["fields"])
        return [str(name) for name in shown if name not in editable]

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        """Only the changed columns, or a form left open could undo a suspension."""
        obj.save(update_fields={"username", "is_staff", "is_superuser"} & {*form.changed_data})
        if {*_RIGHTS} & {*form.changed_data}:
            links_end(obj)

    def row_context(self, request: HttpRequest, row: Member) -> dict[str, Any]:
        named, links = f"member:{row.username}", []
        if sees_private(request):
            links.append(("Why this feed?", reverse("admin:member_feed", args=[row.pk])))
            private = (("Votes", Rating), ("Claims", Claim), ("Follows", Following))
            links += [(label, list_url(model, q=named)) for label, model in private]
        if member_of(request).has_perm("moderation.view_logentry"):
            links.append(("Log", list_url(LogEntry, q=named)))
        return {"links": links}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.feed_view)
        return [path("<int:key>/feed/", view, name="member_feed"), *super().get_urls()]

    def feed_view(self, request: HttpRequest, key: int) -> HttpResponse:
        if not sees_private(request):
            raise PermissionDenied
        if not (member := Member.objects.filter(pk=key).first()):
            raise Http404
        log_record(member_of(request), Action.LOOK, f"feed of member {key}", key)
        context = {"title": f"The feed of {member}", "feed": diagnose(member)}
        context.update(self.admin_site.each_context(request))
        return TemplateResponse(request, "admin/pages/feed.html", context)


@admin.register(Link)
class LinkAdmin(ListAdmin):
    list_display = fields = ("purpose", "opens", "made_by", "note", "expires_at")
    list_select_related = ("member", "created_by")
    list_filter = (field_choice("purpose", Link.Purpose),)
    search_by = {"member": "created_by"}
    deeds = [
        _moderation(
            "withdraw",
            "Withdraw",
            "The link stops working.",
            fits=lambda link, by: link.member in (None, by) or outranks(by, link.member),
            run=link_revoke,
        )
    ]

    opens = link_column("for", "member")
    made_by = link_column("made by", "created_by")
