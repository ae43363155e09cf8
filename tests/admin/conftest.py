import pytest
from django.contrib.auth.models import Group, Permission
from django.test import Client

from tweetrate.moderation.rights import MODERATORS, moderators_group_ensure


@pytest.fixture
def signed_in(db):
    def client_for(member):
        client = Client()
        client.force_login(member)
        client.member = member
        return client

    return client_for


@pytest.fixture
def make_moderator(make_member, signed_in):
    """make_moderator(name, *codenames) is the client of a moderator with these rights added."""

    def make(name, *codenames):
        moderators_group_ensure()
        staff = make_member(name, is_staff=True)
        staff.groups.add(Group.objects.get(name=MODERATORS))
        staff.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        return signed_in(staff)

    return make


@pytest.fixture
def moderator(make_moderator):
    return make_moderator("moderator")


@pytest.fixture
def root(make_member, signed_in):
    return signed_in(make_member("root", is_staff=True, is_superuser=True))
