from importlib import import_module
from typing import Any

from django.apps import apps as installed
from django.contrib.admin import apps
from django.db.models.signals import post_migrate


class AdminConfig(apps.SimpleAdminConfig):
    """With no discovery: another app's admin pages would go round the services and the log."""

    default = False
    default_site = "tweetrate.dashboard.site.Site"

    def ready(self) -> None:
        super().ready()
        import_module("tweetrate.dashboard.admins")
        # The apps whose permissions the group needs come before this one, so they have them by now.
        post_migrate.connect(_groups_ensure, sender=installed.get_app_config("dashboard"))


def _groups_ensure(**details: Any) -> None:
    from tweetrate.moderation.rights import moderators_group_ensure

    moderators_group_ensure()
