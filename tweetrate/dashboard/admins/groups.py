"""Groups and permissions. Only a superuser changes them, so nobody can raise their own rights."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.db.models import QuerySet
from django.http import HttpRequest

from tweetrate.accounts.models import Member
from tweetrate.accounts.sessions import member_of
from tweetrate.dashboard.lists import ListAdmin
from tweetrate.moderation.log import Action, log_record
from tweetrate.moderation.rights import permissions_in_use


class PermissionsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Permission) -> str:
        return obj.name


class RightsAdmin(ListAdmin):
    """The pages that have a form. What is saved goes into the moderation log, not Django's."""

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.related_model is Permission:
            kwargs.update(queryset=permissions_in_use(), form_class=PermissionsField)
        return db_field.formfield(widget=forms.CheckboxSelectMultiple, help_text="", **kwargs)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        return [_change_text(name, form.cleaned_data[name]) for name in form.changed_data]

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        if message:
            subject = f"{self.opts.verbose_name} {obj.pk}: {'; '.join(message)}"
            member_id = obj.pk if isinstance(obj, Member) else None
            log_record(member_of(request), Action.EDIT, subject, member_id)

    log_addition = log_change


def _change_text(name: str, value: Any) -> str:
    if isinstance(value, QuerySet):
        return (
            f"{name} = {', '.join(getattr(one, 'codename', one.name) for one in value) or 'none'}"
        )
    # The log holds no member's name, so that none outlives a deletion.
    return "renamed" if name == "username" else f"{name} = {value}"


@admin.register(Group)
class GroupAdmin(RightsAdmin):
    search_in, search_words = ("name",), "name"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return member_of(request).is_superuser

    has_add_permission = has_change_permission = has_view_permission
