"""What `serve` does to the database before it lets anybody in."""

from django.conf import settings
from django.db import connection

from tweetrate.accounts.links import link_create
from tweetrate.accounts.models import Link, Member
from tweetrate.base.commands import database_migrate


def install_prepare(url: str) -> str:
    """Returns the lines that tell the operator where to go."""
    database_migrate()
    lines = [f"TweetRate is at {url}, with its data in {settings.DATA_DIR}. Ctrl-C stops it."]
    if settings.DEMO:
        from tweetrate.operations.demo import demo_prepare  # Too slow to import for every start.

        link = link_create(Link.Purpose.SIGN_IN, member=demo_prepare())
        lines.append(f"All of this community is made up. Sign in to it: {url}{link}")
    elif not Member.objects.filter(is_superuser=True).exists():
        Link.objects.filter(purpose=Link.Purpose.SETUP).delete()
        lines.append(f"Create the staff account: {url}{link_create(Link.Purpose.SETUP)}")
    connection.close()
    return "\n".join(lines)
