import pytest
from django.test import Client


@pytest.fixture
def site(member):
    """A browser-like client in which `member` is signed in."""
    client = Client(headers={"accept": "text/html,*/*;q=0.8"})
    client.force_login(member)
    return client


@pytest.fixture
def others(make_member):
    return [make_member(f"other{number}") for number in range(6)]
